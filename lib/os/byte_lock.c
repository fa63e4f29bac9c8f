/* Byte locks, and the FIFOs that stand in for them. */
#include "os/byte_lock.h"

#include "base/layout.h"
#include "os/bsd.h"
#include "os/fd.h"
#include "os/fifo.h"
#include "os/file.h"
#include "os/ofd.h"
#include "os/owned.h"
#include "os/stream.h"

#include <stdio.h>

#define NAME_SIZE (sizeof(CBY_BYTE_FIFO_PREFIX) + 16)

int64_t cby_byte_lock_random(void)
{
    uint64_t bits;

    arc4random_buf(&bits, sizeof(bits));
    return (int64_t)(bits >> 3 | UINT64_C(1) << 61);
}

static const char *fifo_name(char name[static NAME_SIZE], int64_t byte)
{
    (void)snprintf(name, NAME_SIZE, CBY_BYTE_FIFO_PREFIX "%llx", (unsigned long long)byte);
    return name;
}

int cby_byte_lock_set(int dir, int64_t byte, int *fifo)
{
    char name[NAME_SIZE];
    int result = cby_ofd_set(dir, byte);

    if (result == 0 || errno != ENOSYS)
        return result;
    if (*fifo >= 0)
        return 0;
    if (cby_fifo_make(dir, fifo_name(name, byte)) < 0 && errno != EEXIST)
        return -1;
    *fifo = cby_open_owned(dir, name, O_RDWR | O_NONBLOCK);
    return *fifo < 0 ? -1 : 0;
}

/* The FIFO is unlinked as well as closed, because a forked child may still have it open. */
int cby_byte_lock_clear(int dir, int64_t byte, int *fifo)
{
    char name[NAME_SIZE];

    if (*fifo < 0)
        return cby_ofd_clear(dir, byte) == 0 || errno == ENOSYS ? 0 : -1;
    cby_close(fifo);
    return cby_unlink_at(dir, fifo_name(name, byte)) == 0 || errno == ENOENT ? 0 : -1;
}

int cby_byte_lock_test(int dir, int64_t byte)
{
    char name[NAME_SIZE];
    int result = cby_ofd_test(dir, byte);

    if (result >= 0 || errno != ENOSYS)
        return result;

    int fifo = cby_open_owned(dir, fifo_name(name, byte), O_RDONLY | O_NONBLOCK);

    if (fifo < 0)
        return errno == ENOENT ? 0 : -1;
    result = cby_fifo_probe(fifo, false);
    cby_close(&fifo);
    return result < 0 ? -1 : result != CBY_FIFO_NO_WRITER;
}

int cby_byte_lock_remove_all(int dir)
{
    int fd = cby_open_at(dir, ".", O_RDONLY | O_DIRECTORY, 0), result;
    cby_stream *stream;
    const char *name;

    if (fd < 0 || cby_stream_open(fd, &stream) < 0)
        return -1;
    while ((result = cby_stream_next(stream, &name)) == 0 && name != NULL) {
        if (strncmp(name, CBY_BYTE_FIFO_PREFIX, strlen(CBY_BYTE_FIFO_PREFIX)) == 0 &&
            (result = cby_unlink_at(dir, name)) < 0)
            break;
    }
    cby_stream_close(&stream);
    return result;
}
