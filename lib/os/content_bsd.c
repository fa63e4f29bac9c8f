/* Syncing on macOS and FreeBSD. Copies go through a buffer there. */
#include "os/content.h"

#if CBY_BSD

#include <fcntl.h>
#include <unistd.h>

int cby_sync(int fd)
{
#if CBY_DARWIN
    /* macOS's fsync stops at the drive's cache. Not every file system knows this request. */
    int result = CBY_RETRY(fcntl(fd, F_FULLFSYNC));

    if (result == 0 || (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL))
        return result;
#endif
    return CBY_RETRY(fsync(fd));
}

int cby_sync_file_system(int fd)
{
    sync();
    return cby_sync(fd);
}

/* sync(2) need not wait, and reports nothing. */
int cby_can_sync_file_system(int fd)
{
    (void)fd;
    return 0;
}

ssize_t cby_copy_range(int from, int to, off_t offset, size_t size)
{
    (void)from, (void)to, (void)offset, (void)size;
    return cby_unsupported();
}

#endif
