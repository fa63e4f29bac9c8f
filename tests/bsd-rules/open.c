/* open(2) and openat(2). */
#include "bsd-rules/rules.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEV_FD "/dev/fd/"

/*
 * Opening /dev/fd/N duplicates N, so the two share an offset. XNU: fdesc_open, dupfdopen.
 * Unless fdescfs is mounted, FreeBSD has only 0, 1 and 2 there: fildesc_drvinit.
 */
static int open_dev_fd(const char *number, int flags)
{
    int fd = (int)strtol(number, NULL, 10);

    if (FREEBSD && fd > STDERR_FILENO)
        return fail(ENOENT);
    return linux_fcntl64(fd, (flags & O_CLOEXEC) != 0 ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

/*
 * O_SEARCH needs search permission on the directory, which O_PATH does not.
 * XNU: vn_authorize_open_existing. FreeBSD: vn_open_vnode.
 */
static int open_to_search(int dir, const char *path, int flags)
{
    int fd = linux_openat64(dir, path, (flags & ~BSD_O_SEARCH) | O_PATH | O_DIRECTORY);

    if (fd < 0 || faccessat(fd, ".", X_OK, AT_EACCESS) == 0 || errno != EACCES)
        return fd;
    (void)close(fd);
    return fail(EACCES);
}

/*
 * XNU looks the name up, creates the file, and starts again if another process was first:
 * vn_open_auth. Relative to a descriptor, that second try is known to give ENOENT
 * (golang/go#81246). The pause makes the race easy to lose.
 */
static int create_or_open(int dir, const char *path, int flags, mode_t mode)
{
    if (type_at(dir, path) != 0)
        return linux_openat64(dir, path, flags, mode);
    pause_briefly();

    int fd = linux_openat64(dir, path, flags | O_EXCL, mode);

    return fd < 0 && errno == EEXIST ? fail(ENOENT) : fd;
}

/*
 * A socket is EOPNOTSUPP in both. FreeBSD refuses a link with EMLINK, before it looks at
 * O_DIRECTORY: vn_open_vnode. XNU's answers for a link are Linux's: vn_authorize_open_existing.
 */
static int fail_to_open(int dir, const char *path, int flags)
{
    if (errno == ENXIO && type_at(dir, path) == S_IFSOCK)
        return fail(EOPNOTSUPP);
    if (FREEBSD && (flags & O_NOFOLLOW) != 0 && (errno == ELOOP || errno == ENOTDIR) &&
        type_at(dir, path) == S_IFLNK)
        return fail(EMLINK);
    return -1;
}

static int open_at(int dir, const char *path, int flags, va_list arguments)
{
    bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    /* A new file is never sticky. XNU: openat_internal. FreeBSD: kern_openat. */
    mode_t mode = has_mode ? va_arg(arguments, mode_t) & ~(mode_t)S_ISVTX : 0;
    char buffer[NAME_MAX + 1];
    int fd;

    path = stored_name(dir, path, buffer);
    if (strncmp(path, DEV_FD, strlen(DEV_FD)) == 0)
        return open_dev_fd(path + strlen(DEV_FD), flags);
    if ((flags & BSD_O_SEARCH) != 0)
        fd = open_to_search(dir, path, flags);
    else if (DARWIN && (flags & (O_CREAT | O_EXCL)) == O_CREAT && dir != AT_FDCWD && *path != '/')
        fd = create_or_open(dir, path, flags, mode);
    else
        fd = linux_openat64(dir, path, flags, mode);
    return fd >= 0 ? fd : fail_to_open(dir, path, flags);
}

int bsd_openat64(int dir, const char *path, int flags, ...) __asm__("__wrap_openat64");
int bsd_openat64(int dir, const char *path, int flags, ...)
{
    va_list arguments;

    va_start(arguments, flags);

    int fd = open_at(dir, path, flags, arguments);

    va_end(arguments);
    return fd;
}

WRAP(int, open64, (const char *path, int flags, ...))
{
    va_list arguments;

    va_start(arguments, flags);

    int fd = open_at(AT_FDCWD, path, flags, arguments);

    va_end(arguments);
    return fd;
}
