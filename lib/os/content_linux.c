/* fsync(2), syncfs(2) and copy_file_range(2). */
#include "os/content.h"

#if CBY_LINUX

#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

int cby_sync(int fd)
{
    return CBY_RETRY(fsync(fd));
}

int cby_sync_file_system(int fd)
{
    return CBY_RETRY(syncfs(fd));
}

/* glibc has had a function for this call only since 2.27. */
ssize_t cby_copy_range(int from, int to, off_t offset, size_t size)
{
#ifdef SYS_copy_file_range
    int64_t in = offset, out = offset;
    ssize_t copied = CBY_RETRY(syscall(SYS_copy_file_range, from, &in, to, &out, size, 0));

    if (copied < 0 && (errno == EXDEV || errno == EINVAL || errno == EOPNOTSUPP || errno == EPERM))
        return cby_unsupported();
    return copied;
#else
    (void)from, (void)to, (void)offset, (void)size;
    return cby_unsupported();
#endif
}

#endif
