/* Descriptors. */
#include "os/fd.h"
#include "os/clock.h"

#include <fcntl.h>
#include <unistd.h>

/* macOS refuses to read or write more than INT_MAX bytes at once. */
static size_t bounded(size_t size)
{
    return size < (1U << 30) ? size : (1U << 30);
}

void cby_close(int *fd)
{
    int saved = errno;

    if (*fd >= 0)
        (void)close(*fd);
    *fd = -1;
    errno = saved;
}

int cby_close_written(int fd)
{
    return close(fd) < 0 && errno != EINTR ? -1 : 0;
}

ssize_t cby_read(int fd, void *data, size_t size)
{
    return CBY_RETRY(read(fd, data, bounded(size)));
}

ssize_t cby_read_at(int fd, void *data, size_t size, off_t offset)
{
    return CBY_RETRY(pread(fd, data, bounded(size), offset));
}

int cby_write_all(int fd, const void *data, size_t size)
{
    const char *at = data;

    while (size > 0) {
        ssize_t written = CBY_RETRY(write(fd, at, bounded(size)));

        if (written < 0)
            return -1;
        at += written;
        size -= (size_t)written;
    }
    return 0;
}

int cby_write_all_at(int fd, const void *data, size_t size, off_t offset)
{
    return CBY_RETRY(lseek(fd, offset, SEEK_SET)) < 0 ? -1 : cby_write_all(fd, data, size);
}

int cby_write_retrying(int fd, const void *data, size_t size)
{
    int result;

    while ((result = cby_write_all(fd, data, size)) < 0 && errno == ENOMEM)
        (void)cby_sleep(-1, CBY_MILLISECOND);
    return result;
}

int cby_dup(int fd)
{
    return CBY_RETRY(fcntl(fd, F_DUPFD_CLOEXEC, 0));
}

/* fcntl says EINVAL when the limit on descriptors is not above lowest. */
static int dup_from(int fd, int command, int lowest)
{
    int copy = CBY_RETRY(fcntl(fd, command, lowest));

    if (copy < 0 && errno == EINVAL)
        errno = EMFILE;
    return copy;
}

int cby_above_stdio(int fd)
{
    if (fd < 0 || fd > STDERR_FILENO)
        return fd;

    int copy = dup_from(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

    cby_close(&fd);
    return copy;
}

int cby_dup_onto(int fd, int target)
{
    return CBY_RETRY(dup2(fd, target)) < 0 ? -1 : cby_set_inheritable(target, false);
}

int cby_dup_inheritable(int fd, int lowest)
{
    return dup_from(fd, F_DUPFD, lowest);
}

int cby_set_inheritable(int fd, bool inheritable)
{
    return CBY_RETRY(fcntl(fd, F_SETFD, inheritable ? 0 : FD_CLOEXEC));
}

bool cby_is_blocking(int fd)
{
    return (CBY_RETRY(fcntl(fd, F_GETFL)) & O_NONBLOCK) == 0;
}

int cby_set_open_flags(int fd, int flags)
{
    return CBY_RETRY(fcntl(fd, F_SETFL, flags));
}

int cby_set_blocking(int fd, bool blocking)
{
    int flags = CBY_RETRY(fcntl(fd, F_GETFL));

    if (flags < 0)
        return -1;
    return cby_set_open_flags(fd, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK);
}
