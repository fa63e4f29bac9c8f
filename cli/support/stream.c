/* read(2) and write(2) that retry after EINTR, and poll after EAGAIN. */
#include "support/stream.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* macOS refuses more than INT_MAX bytes at once. */
#define MAX_WRITE ((size_t)1 << 30)

static bool wait_to_retry(int fd, short events)
{
    struct pollfd watched = {.fd = fd, .events = events};

    if (errno == EAGAIN && poll(&watched, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

ssize_t stream_read(int fd, void *buffer, size_t size)
{
    ssize_t got;

    do
        got = read(fd, buffer, size);
    while (got < 0 && wait_to_retry(fd, POLLIN));
    return got;
}

bool stream_write(int fd, const void *data, size_t size)
{
    for (const char *at = data; size > 0;) {
        ssize_t written = write(fd, at, size < MAX_WRITE ? size : MAX_WRITE);

        if (written < 0 && !wait_to_retry(fd, POLLOUT))
            return false;
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        }
    }
    return true;
}
