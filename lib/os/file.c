/* File operations that differ between systems, each with its fallback. */
#include "os/file.h"

#include "os/fd.h"
#include "os/owned.h"

#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static int unsupported(void)
{
    errno = ENOSYS;
    return -1;
}

#ifdef __linux__

#include <sys/statfs.h>
#include <sys/syscall.h>

/* The kernel's numbers, spelled out so that a build on an old system serves a new one. */
#ifndef SYS_openat2
#define SYS_openat2 437
#endif
#define KERNEL_NO_XDEV 0x1
#define KERNEL_NO_MAGICLINKS 0x2
#define KERNEL_NO_SYMLINKS 0x4
#define KERNEL_BENEATH 0x8
#define KERNEL_REGULAR (UINT64_C(1) << 32)
#define KERNEL_NOREPLACE 0x1
#define KERNEL_PROC_MAGIC 0x9fa0

int cby_open_beneath(int dir, const char *path, int flags, unsigned how)
{
    struct {
        uint64_t flags, mode, resolve;
    } request = {(unsigned)(flags | O_CLOEXEC), 0,
                 KERNEL_BENEATH | KERNEL_NO_SYMLINKS | KERNEL_NO_MAGICLINKS};

    if ((how & CBY_BENEATH_CROSS_MOUNTS) == 0)
        request.resolve |= KERNEL_NO_XDEV;
    if ((how & CBY_BENEATH_REGULAR) != 0)
        request.flags |= KERNEL_REGULAR;
    return (int)CBY_RETRY(syscall(SYS_openat2, dir, path, &request, sizeof(request)));
}

int cby_open_nameless(int dir, int flags, mode_t mode)
{
    int fd = CBY_RETRY(openat(dir, ".", O_TMPFILE | O_RDWR | O_CLOEXEC | flags, mode));

    return fd < 0 && (errno == EOPNOTSUPP || errno == EISDIR) ? unsupported() : fd;
}

/* A path that leads to fd's own file. In a chroot, /proc may be missing or a plain directory. */
static int proc_path(int fd, char path[static CBY_FD_PATH_SIZE])
{
    struct statfs system;

    cby_fd_path(path, fd);
    if (CBY_RETRY(statfs("/proc/thread-self/fd", &system)) < 0)
        return errno == ENOENT || errno == EACCES ? unsupported() : -1;
    return system.f_type == KERNEL_PROC_MAGIC ? 0 : unsupported();
}

int cby_link_nameless(int fd, int dir, const char *name)
{
    char path[CBY_FD_PATH_SIZE];
    int result = CBY_RETRY(linkat(fd, "", dir, name, AT_EMPTY_PATH));

    /* Before Linux 6.10 that takes a capability. */
    if (result < 0 && errno == ENOENT && proc_path(fd, path) == 0)
        result = CBY_RETRY(linkat(AT_FDCWD, path, dir, name, AT_SYMLINK_FOLLOW));
    return result < 0 && errno == EPERM ? unsupported() : result;
}

static int rename_exclusively(int from, const char *source, int to, const char *destination)
{
    return (int)CBY_RETRY(syscall(SYS_renameat2, from, source, to, destination, KERNEL_NOREPLACE));
}

/* Linux's fchmodat(2) takes no flags, so it follows links. */
int cby_chmod_directory(int dir, const char *name, mode_t mode)
{
    char path[CBY_FD_PATH_SIZE];
    int fd = CBY_RETRY(openat(dir, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    int result = fd < 0 || proc_path(fd, path) < 0 ? -1 : CBY_RETRY(chmod(path, mode));

    cby_close(&fd);
    return result;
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
        return unsupported();
    return copied;
}

#else

int cby_open_beneath(int dir, const char *path, int flags, unsigned how)
{
    (void)dir, (void)path, (void)flags, (void)how;
    return unsupported();
}

int cby_open_nameless(int dir, int flags, mode_t mode)
{
    (void)dir, (void)flags, (void)mode;
    return unsupported();
}

int cby_link_nameless(int fd, int dir, const char *name)
{
    (void)fd, (void)dir, (void)name;
    return unsupported();
}

static int rename_exclusively(int from, const char *source, int to, const char *destination)
{
#ifdef RENAME_EXCL
    return CBY_RETRY(renameatx_np(from, source, to, destination, RENAME_EXCL));
#else
    (void)from, (void)source, (void)to, (void)destination;
    return unsupported();
#endif
}

int cby_chmod_directory(int dir, const char *name, mode_t mode)
{
    return CBY_RETRY(fchmodat(dir, name, mode, AT_SYMLINK_NOFOLLOW));
}

int cby_sync_file_system(int fd)
{
    sync();
    return cby_sync(fd);
}

ssize_t cby_copy_range(int from, int to, off_t offset, size_t size)
{
    (void)from, (void)to, (void)offset, (void)size;
    return unsupported();
}

#endif

/* Takes back the claim on name, keeping errno. */
static int undo_name(int dir, const char *name, int flags)
{
    int saved = errno;

    (void)CBY_RETRY(unlinkat(dir, name, flags));
    errno = saved;
    return -1;
}

/* link and mkdir each claim a name atomically, and a directory may replace an empty one. */
static int link_and_rename(int from, const char *source, int to, const char *destination)
{
    struct stat status;

    if (CBY_RETRY(fstatat(from, source, &status, AT_SYMLINK_NOFOLLOW)) < 0)
        return -1;
    if (!S_ISDIR(status.st_mode)) {
        if (CBY_RETRY(linkat(from, source, to, destination, 0)) < 0)
            return -1;
        /* With ENOENT the new name is the only one left, and must stay. */
        if (CBY_RETRY(unlinkat(from, source, 0)) < 0 && errno != ENOENT)
            return undo_name(to, destination, 0);
        return 0;
    }
    if (CBY_RETRY(mkdirat(to, destination, 0700)) < 0)
        return -1;
    if (CBY_RETRY(renameat(from, source, to, destination)) < 0)
        return undo_name(to, destination, AT_REMOVEDIR);
    return 0;
}

int cby_rename_no_replace(int from, const char *source, int to, const char *destination)
{
    int result = rename_exclusively(from, source, to, destination);

    if (result < 0 && (errno == ENOSYS || errno == EINVAL || errno == ENOTSUP))
        return link_and_rename(from, source, to, destination);
    return result;
}

int cby_sync(int fd)
{
#ifdef F_FULLFSYNC
    /* macOS's fsync stops at the drive's cache. Not every file system knows this request. */
    int result = CBY_RETRY(fcntl(fd, F_FULLFSYNC));

    if (result == 0 || (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL))
        return result;
#endif
    return CBY_RETRY(fsync(fd));
}
