/* The calls on names that every Unix has. */
#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int cby_open(const char *path, int flags)
{
    return CBY_RETRY(open(path, flags | O_CLOEXEC));
}

int cby_open_at(int dir, const char *name, int flags, mode_t mode)
{
    return CBY_RETRY(openat(dir, name, flags | O_CLOEXEC, mode));
}

int cby_mkdir_at(int dir, const char *name, mode_t mode)
{
    return CBY_RETRY(mkdirat(dir, name, mode));
}

int cby_unlink_at(int dir, const char *name)
{
    return CBY_RETRY(unlinkat(dir, name, 0));
}

int cby_rmdir_at(int dir, const char *name)
{
    return CBY_RETRY(unlinkat(dir, name, AT_REMOVEDIR));
}

int cby_link_at(int from, const char *source, int to, const char *destination)
{
    return CBY_RETRY(linkat(from, source, to, destination, 0));
}

int cby_rename_at(int from, const char *source, int to, const char *destination)
{
    return CBY_RETRY(renameat(from, source, to, destination));
}

ssize_t cby_readlink_at(int dir, const char *name, char *target, size_t size)
{
    return CBY_RETRY(readlinkat(dir, name, target, size));
}

int cby_chmod_fd(int fd, mode_t mode)
{
    return CBY_RETRY(fchmod(fd, mode));
}

int cby_chmod_at(int dir, const char *name, mode_t mode)
{
    return CBY_RETRY(fchmodat(dir, name, mode, 0));
}

int cby_truncate(int fd, off_t size)
{
    return CBY_RETRY(ftruncate(fd, size));
}

int cby_access_directory(int dir, const char *name, bool for_writing)
{
    return CBY_RETRY(faccessat(dir, name, for_writing ? W_OK | X_OK : X_OK, AT_EACCESS));
}

char *cby_realpath(const char *path)
{
    char *real;

    while ((real = realpath(path, NULL)) == NULL && errno == EINTR)
        continue;
    return real;
}
