/* Opening, making, renaming and removing names, and changing a file's mode. */
#ifndef CBY_OS_FILE_H
#define CBY_OS_FILE_H

#include "os/system.h"

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

/* Opens a directory only to look names up in it, which a 0711 directory permits. */
#if CBY_LINUX
#define CBY_O_SEARCH O_PATH
#elif defined(O_SEARCH)
#define CBY_O_SEARCH O_SEARCH
#else
#define CBY_O_SEARCH O_RDONLY
#endif

/* The sticky bit where a user may give it to a regular file. The BSDs let only root. */
#define CBY_STICKY_FILE (CBY_LINUX ? S_ISVTX : 0)

/* On every system, a link that O_NOFOLLOW meets is ELOOP or ENOTDIR, and a socket is ENXIO. */
int cby_open(const char *path, int flags);
int cby_open_at(int dir, const char *name, int flags, mode_t mode);

/* Whether this errno says that a file was removed. NFS says ESTALE of one that is still open. */
static inline bool cby_is_gone_errno(int code)
{
    return code == ENOENT || code == ESTALE;
}

int cby_mkdir_at(int dir, const char *name, mode_t mode);
/* A directory is EISDIR. */
int cby_unlink_at(int dir, const char *name);
int cby_rmdir_at(int dir, const char *name);
int cby_link_at(int from, const char *source, int to, const char *destination);
int cby_rename_at(int from, const char *source, int to, const char *destination);
int cby_symlink_at(const char *target, int dir, const char *name);
ssize_t cby_readlink_at(int dir, const char *name, char *target, size_t size);

int cby_chmod_fd(int fd, mode_t mode);
/* Follows a link. */
int cby_chmod_at(int dir, const char *name, mode_t mode);
int cby_truncate(int fd, off_t size);

/* 0 if the effective user may search the directory, and for writing, make entries in it. */
int cby_access_directory(int dir, const char *name, bool for_writing);

/* 0 if the effective user may write the file. Follows a link. */
int cby_access_for_writing(int dir, const char *name);

/* realpath(3), malloc'ed. NULL, with errno, on failure. */
char *cby_realpath(const char *path);

/* path, behind the working directory if it is relative. It need not exist. As for cby_realpath. */
char *cby_absolute_path(const char *path);

#endif
