/* read(2) and write(2) that retry after EINTR, and poll after EAGAIN. */
#include "support/stream.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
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

ssize_t stream_read_input(void *buffer, size_t size)
{
    size_t count = fread(buffer, 1, size, stdin);

    return count == 0 && ferror(stdin) ? -1 : (ssize_t)count;
}

bool stream_flush_output(void)
{
    return fflush(stdout) == 0;
}

bool stream_await(int fd, int delay_ms)
{
    struct pollfd watched = {.fd = fd, .events = POLLIN};

    return poll(&watched, 1, delay_ms) >= 0 || errno == EINTR;
}

bool stream_is_terminal(int fd)
{
    return isatty(fd) == 1;
}
