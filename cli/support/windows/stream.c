/* Reads and writes bytes as they are. */
#include "support/stream.h"

#include "os/clock.h"
#include "os/windows/console.h"

#include <io.h>
#include <stdio.h>

/* The C library counts bytes in an int. */
#define MOST_AT_ONCE ((size_t)1 << 30)

static unsigned bounded(size_t size)
{
    return (unsigned)(size < MOST_AT_ONCE ? size : MOST_AT_ONCE);
}

ssize_t stream_read(int fd, void *buffer, size_t size)
{
    return _read(fd, buffer, bounded(size));
}

bool stream_write(int fd, const void *data, size_t size)
{
    for (const char *at = data, *end = at + size; at < end;) {
        int written = _write(fd, at, bounded((size_t)(end - at)));

        if (written < 0) {
            cby_name_broken_pipe();
            return false;
        }
        at += written;
    }
    return true;
}

ssize_t stream_read_input(void *buffer, size_t size)
{
    return stream_read(_fileno(stdin), buffer, size);
}

bool stream_flush_output(void)
{
    if (fflush(stdout) == 0)
        return true;
    cby_name_broken_pipe();
    return false;
}

bool stream_await(int fd, int delay_ms)
{
    return cby_sleep(fd, delay_ms * CBY_MILLISECOND) == 0;
}

bool stream_is_terminal(int fd)
{
    return cby_is_console(fd);
}
