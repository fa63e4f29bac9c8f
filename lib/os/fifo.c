/* Making, waking and probing a FIFO. */
#include "os/fifo.h"

#include "os/file.h"

#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A probe that comes late reads a byte, so there must be more for the waiters that are asleep. */
#define WAKE_BYTES 512

int cby_fifo_make(int dir, const char *name)
{
    return CBY_RETRY(mkfifoat(dir, name, 0600));
}

int cby_fifo_replace(int dir, const char *source, const char *destination)
{
    return cby_rename_at(dir, source, dir, destination);
}

int cby_fifo_wake_with(int fd, const char *note)
{
    char bytes[WAKE_BYTES] = {0};

    memcpy(bytes, note, strnlen(note, sizeof(bytes)));
    return CBY_RETRY(write(fd, bytes, sizeof(bytes))) >= 0 || errno == EAGAIN ? 0 : -1;
}

int cby_fifo_wake(int fd)
{
    return cby_fifo_wake_with(fd, "");
}

/* Only a read proves a writer: poll would sleep on a FIFO whose writer left before the open. */
int cby_fifo_probe(int fd, bool drain)
{
    char bytes[4096];
    int pending = 0;

    if (!drain && CBY_RETRY(ioctl(fd, FIONREAD, &pending)) < 0)
        return -1;
    if (pending > 0)
        return CBY_FIFO_HAS_DATA;

    ssize_t count = CBY_RETRY(read(fd, bytes, drain ? sizeof(bytes) : 1));

    while (count == (ssize_t)sizeof(bytes) && read(fd, bytes, sizeof(bytes)) == count)
        continue;
    if (count < 0)
        return errno == EAGAIN ? CBY_FIFO_HAS_WRITER : -1;
    return count > 0 ? CBY_FIFO_HAS_DATA : CBY_FIFO_NO_WRITER;
}
