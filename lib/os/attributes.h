/* A file's owner, times, ACL and extended attributes. */
#ifndef CBY_OS_ATTRIBUTES_H
#define CBY_OS_ATTRIBUTES_H

#include "os/stat.h"

#include <sys/types.h>

/* Whether this errno means that the user or the volume may not do so, as opposed to a fault. */
static inline bool cby_is_declined(int code)
{
    return code == EPERM || code == ENOTSUP || code == ENOSYS || code == EINVAL;
}

/* An id of -1 is left as it is. The calls on a name follow no link. */
int cby_chown_fd(int fd, uid_t uid, gid_t gid);
int cby_chown_at(int dir, const char *name, uid_t uid, gid_t gid);
/* Gives the file the modification time in status. */
int cby_set_mtime_fd(int fd, const struct cby_stat *status);
int cby_set_mtime_at(int dir, const char *name, const struct cby_stat *status);

/*
 * Opens an entry that may not be read, following no link. The descriptor serves for stat, for
 * cby_chmod_pinned, and as the source of attributes. ENOSYS where the system cannot.
 */
int cby_pin(int dir, const char *name);
int cby_chmod_pinned(int fd, mode_t mode);
/* The way of systems that cannot pin. ENOSYS on the others. */
int cby_chmod_no_follow(int dir, const char *name, mode_t mode);

/* As listxattr(2) and getxattr(2) on Linux: a NUL ends each name, and size 0 asks for the size. */
ssize_t cby_xattr_list(int fd, char *names, size_t size);
ssize_t cby_xattr_get(int fd, const char *name, void *value, size_t size);
int cby_xattr_set(int fd, const char *name, const void *value, size_t size);
/* False for an ACL, and for what grants a privilege or vouches for the content. */
bool cby_xattr_is_plain(const char *name);

/* Removes the ACL that a new file took from its directory. */
int cby_acl_clear(int fd);

/*
 * Gives the file to the ACL of from, if that has one, and grants no more than *mode on the way.
 * Returns 1 if the group's bits of *mode stand for the ACL's mask, and otherwise 0. In the first
 * case, unless the files have the same group, the ACL and *mode are narrowed so that nobody gains.
 */
int cby_acl_copy(int from, int to, bool same_group, mode_t *mode);

#endif
