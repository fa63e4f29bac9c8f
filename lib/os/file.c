/* The calls on names that every Unix has. */
#include "os/file.h"

#include "os/fd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How often a call is made on macOS and FreeBSD when its failure may be a lost race. */
#define RACE_TRIES 64

/* Gives a failed open Linux's errno for a link and for a socket. */
static int unify_open_errno(int fd, int flags)
{
    if (CBY_BSD && fd < 0 && errno == EMLINK)
        errno = ELOOP;
    if (CBY_BSD && fd < 0 && errno == ENOTSUP && (flags & O_EXCL) == 0)
        errno = ENXIO;
    return fd;
}

int cby_open(const char *path, int flags)
{
    return unify_open_errno(CBY_RETRY(open(path, flags | O_CLOEXEC)), flags);
}

/* On macOS, the loser of a race to create a file may get ENOENT instead of the winner's file. */
int cby_open_at(int dir, const char *name, int flags, mode_t mode)
{
    int left = CBY_DARWIN && (flags & (O_CREAT | O_EXCL)) == O_CREAT ? RACE_TRIES : 1, fd;

    do
        fd = CBY_RETRY(openat(dir, name, flags | O_CLOEXEC, mode));
    while (fd < 0 && errno == ENOENT && --left > 0);
    return unify_open_errno(fd, flags);
}

static int make_sticky(int dir, const char *name)
{
    int fd = cby_open_at(dir, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
    struct stat status;
    int result = fd < 0 || CBY_RETRY(fstat(fd, &status)) < 0
                     ? -1
                     : cby_chmod_fd(fd, (status.st_mode & 07777) | S_ISVTX);

    cby_close(&fd);
    return result;
}

/*
 * macOS and FreeBSD drop the sticky bit, so it is added afterwards. An unfinished lock, which its
 * owner cannot write to, is left alone: by now the name may be a script's.
 */
int cby_mkdir_at(int dir, const char *name, mode_t mode)
{
    if (CBY_RETRY(mkdirat(dir, name, mode)) < 0)
        return -1;
    return CBY_BSD && (mode & S_ISVTX) != 0 && (mode & S_IWUSR) != 0 ? make_sticky(dir, name) : 0;
}

/* macOS and FreeBSD say EPERM for a directory, which may be a file again when it is examined. */
int cby_unlink_at(int dir, const char *name)
{
    struct stat status;

    for (int left = RACE_TRIES; CBY_RETRY(unlinkat(dir, name, 0)) < 0;) {
        if (!CBY_BSD || errno != EPERM || --left == 0 ||
            CBY_RETRY(fstatat(dir, name, &status, AT_SYMLINK_NOFOLLOW)) < 0)
            return -1;
        if (S_ISDIR(status.st_mode)) {
            errno = EISDIR;
            return -1;
        }
    }
    return 0;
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

int cby_symlink_at(const char *target, int dir, const char *name)
{
    return CBY_RETRY(symlinkat(target, dir, name));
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

int cby_access_for_writing(int dir, const char *name)
{
    return CBY_RETRY(faccessat(dir, name, W_OK, AT_EACCESS));
}

char *cby_realpath(const char *path)
{
    char *real;

    while ((real = realpath(path, NULL)) == NULL && errno == EINTR)
        continue;
    return real;
}

char *cby_absolute_path(const char *path)
{
    if (*path == '/')
        return strdup(path);

    char *directory = cby_realpath("."), *absolute = NULL;

    if (directory != NULL &&
        asprintf(&absolute, "%s/%s", directory[1] != '\0' ? directory : "", path) < 0) {
        absolute = NULL;
        errno = ENOMEM;
    }
    free(directory);
    return absolute;
}
