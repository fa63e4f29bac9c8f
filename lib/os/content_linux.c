/* fsync(2), syncfs(2) and copy_file_range(2). */
#include "os/content.h"

#if CBY_LINUX

#include <unistd.h>

int cby_sync(int fd)
{
    return CBY_RETRY(fsync(fd));
}

int cby_sync_file_system(int fd)
{
    return CBY_RETRY(syncfs(fd));
}

ssize_t cby_copy_range(int from, int to, off_t offset, size_t size)
{
    off_t in = offset, out = offset;
    ssize_t copied = CBY_RETRY(copy_file_range(from, &in, to, &out, size, 0));

    if (copied < 0 && (errno == EXDEV || errno == EINVAL || errno == EOPNOTSUPP || errno == EPERM))
        return cby_unsupported();
    return copied;
}

#endif
