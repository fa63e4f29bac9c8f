/* Small jobs on descriptors. */
#include "os/fd.h"

#include <unistd.h>

void cby_close(int *fd)
{
    int saved = errno;

    if (*fd >= 0)
        (void)close(*fd);
    *fd = -1;
    errno = saved;
}

int cby_write_all(int fd, const void *data, size_t size)
{
    const char *at = data;

    while (size > 0) {
        /* macOS refuses more than INT_MAX bytes at once. */
        size_t piece = size < (1U << 30) ? size : (1U << 30);
        ssize_t written = CBY_RETRY(write(fd, at, piece));

        if (written < 0)
            return -1;
        at += written;
        size -= (size_t)written;
    }
    return 0;
}

const char *cby_type_name(mode_t mode)
{
    switch (mode & S_IFMT) {
    case S_IFREG:
        return "a regular file";
    case S_IFDIR:
        return "a directory";
    case S_IFLNK:
        return "a symlink";
    case S_IFIFO:
        return "a FIFO";
    case S_IFSOCK:
        return "a socket";
    default:
        return "a device";
    }
}
