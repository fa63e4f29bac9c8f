/* Wraps the calls that take the name of a file. */
#include "fault/wrap.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

// clang-format off
WRAP(int, stat, (const char *path, struct stat *status), (path, status), ON_NAME, -1, path)
WRAP(int, lstat, (const char *path, struct stat *status), (path, status), ON_NAME, -1, path)
WRAP(int, fstatat, (int dir, const char *path, struct stat *status, int flags),
     (dir, path, status, flags), ON_NAME, dir, path)
WRAP(int, faccessat, (int dir, const char *path, int mode, int flags), (dir, path, mode, flags),
     ON_NAME, dir, path)
WRAP(ssize_t, readlinkat, (int dir, const char *path, char *target, size_t size),
     (dir, path, target, size), ON_NAME, dir, path)
WRAP(int, statfs, (const char *path, struct statfs *status), (path, status), ON_NAME, -1, path)
WRAP(int, chdir, (const char *path), (path), ON_NAME, -1, path)
WRAP(int, chmod, (const char *path, mode_t mode), (path, mode), ON_NAME, -1, path)
WRAP(int, fchmodat, (int dir, const char *path, mode_t mode, int flags), (dir, path, mode, flags),
     ON_NAME, dir, path)
WRAP(int, unlinkat, (int dir, const char *path, int flags), (dir, path, flags), ON_NAME, dir, path)
WRAP(int, mkdirat, (int dir, const char *path, mode_t mode), (dir, path, mode), CREATES, dir, path)
WRAP(int, mkfifoat, (int dir, const char *path, mode_t mode), (dir, path, mode), CREATES, dir, path)
WRAP(int, symlinkat, (const char *target, int dir, const char *path), (target, dir, path), CREATES,
     dir, path)
WRAP(int, renameat, (int from, const char *source, int to, const char *path),
     (from, source, to, path), CREATES, to, path)
// clang-format on

WRAPPER(open);
WRAPPER(openat);
WRAPPER(opendir);
WRAPPER(linkat);
WRAPPER(syscall);

static bool is_nameless(int flags)
{
    return (flags & O_TMPFILE) == O_TMPFILE;
}

static bool creates(int flags)
{
    return (flags & O_CREAT) != 0 || is_nameless(flags);
}

static unsigned open_can(int flags)
{
    return CAN_EMFILE | (creates(flags) ? CREATES : ON_NAME);
}

/* The run's directory stands in for the machine's /tmp, /run/user and list of processes. */
static const char *diverted(const char *path)
{
    bool shared = strcmp(path, "/tmp") == 0 || strncmp(path, "/tmp/app-", 9) == 0 ||
                  strncmp(path, "/run/user/", 10) == 0 || strcmp(path, "/proc") == 0;

    return shared ? path + 1 : path;
}

int fault_open(const char *path, int flags, ...)
{
    va_list list;

    va_start(list, flags);
    mode_t mode = creates(flags) ? va_arg(list, mode_t) : 0;
    va_end(list);
    return STRIKES(open_can(flags), -1, path) ? -1 : open(diverted(path), flags, mode);
}

int fault_openat(int dir, const char *path, int flags, ...)
{
    va_list list;

    va_start(list, flags);
    mode_t mode = creates(flags) ? va_arg(list, mode_t) : 0;
    va_end(list);
    if (pretend.kernel == KERNEL_OLD && is_nameless(flags))
        return refuse(EOPNOTSUPP);
    return STRIKES(open_can(flags), dir, path) ? -1 : openat(dir, path, flags, mode);
}

DIR *fault_opendir(const char *path)
{
    return STRIKES(open_can(0) | ALLOCATES, -1, path) ? NULL : opendir(diverted(path));
}

int fault_linkat(int from, const char *source, int to, const char *path, int flags)
{
    if (pretend.no_hard_links)
        return refuse(EPERM);
    if (pretend.kernel != KERNEL_REAL && (flags & AT_EMPTY_PATH) != 0)
        return refuse(ENOENT);
    return STRIKES(CREATES, to, path) ? -1 : linkat(from, source, to, path, flags);
}

static long raw_openat2(const void *caller, va_list list)
{
    int dir = va_arg(list, int);
    const char *path = va_arg(list, const char *);
    const struct open_how *how = va_arg(list, const struct open_how *);

    if (pretend.kernel == KERNEL_5_10 && how->flags >> 32 != 0)
        return refuse(EINVAL);
    if (strikes("openat2", caller, open_can((int)how->flags), dir, path))
        return -1;
    return syscall(SYS_openat2, dir, path, how, va_arg(list, size_t));
}

static long raw_renameat2(const void *caller, va_list list)
{
    int from = va_arg(list, int);
    const char *source = va_arg(list, const char *);
    int to = va_arg(list, int);
    const char *path = va_arg(list, const char *);

    if (strikes("renameat2", caller, CREATES, to, path))
        return -1;
    return renameat2(from, source, to, path, va_arg(list, unsigned));
}

static long raw_statx(const void *caller, va_list list)
{
    int dir = va_arg(list, int);
    const char *path = va_arg(list, const char *);
    int flags = va_arg(list, int);
    unsigned mask = va_arg(list, unsigned);
    struct statx *status = va_arg(list, struct statx *);

    return strikes("statx", caller, ON_NAME, dir, path) ? -1
                                                        : statx(dir, path, flags, mask, status);
}

/* It reads nothing, and serves only to learn whether the directory was removed. */
static long raw_getdents64(va_list list)
{
    int dir = va_arg(list, int);

    return syscall(SYS_getdents64, dir, va_arg(list, void *), (size_t)0);
}

long fault_syscall(long number, ...)
{
    const void *caller = __builtin_return_address(0);
    long (*call)(const void *, va_list) = number == SYS_openat2           ? raw_openat2
                                          : number == SYS_renameat2       ? raw_renameat2
                                          : number == SYS_statx           ? raw_statx
                                          : number == SYS_copy_file_range ? raw_copy_file_range
                                                                          : NULL;
    va_list list;

    if (call == NULL && number != SYS_getdents64)
        complain("system call %ld has no wrapper", number);
    if (call != NULL && pretend.kernel == KERNEL_OLD)
        return refuse(ENOSYS);
    va_start(list, number);
    long result = call != NULL ? call(caller, list) : raw_getdents64(list);
    va_end(list);
    return result;
}
