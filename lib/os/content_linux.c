/* fsync(2), syncfs(2) and copy_file_range(2). */
#include "os/content.h"

#if CBY_LINUX

#include "os/volume.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

int cby_sync(int fd)
{
    return CBY_RETRY(fsync(fd));
}

int cby_sync_file_system(int fd)
{
    return CBY_RETRY(syncfs(fd));
}

/* syncfs has reported failed writes since Linux 5.8. It need not reach a FUSE or file server. */
int cby_can_sync_file_system(int fd)
{
    struct cby_volume volume;
    struct utsname system;
    char *end;

    if (uname(&system) < 0 || cby_volume_examine(fd, &volume) < 0)
        return -1;

    long major = strtol(system.release, &end, 10);
    long minor = *end == '.' ? strtol(end + 1, NULL, 10) : 0;

    return volume.kind == CBY_VOLUME_LOCAL && (major > 5 || (major == 5 && minor >= 8));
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
