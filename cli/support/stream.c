/* read(2) and write(2) that wait, and carry on after a signal. */
#include "support/stream.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* macOS refuses more than INT_MAX bytes at once. */
#define LARGEST_WRITE ((size_t)1 << 30)

static bool worth_retrying(int fd, short events)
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
    while (got < 0 && worth_retrying(fd, POLLIN));
    return got;
}

bool stream_write(int fd, const void *data, size_t size)
{
    for (const char *at = data; size > 0;) {
        ssize_t written = write(fd, at, size < LARGEST_WRITE ? size : LARGEST_WRITE);

        if (written < 0 && !worth_retrying(fd, POLLOUT))
            return false;
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        }
    }
    return true;
}
