/* Making, changing, renaming and removing files. */
#include "bsd-rules/rules.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Only the nine permission bits reach a new directory. XNU: mkdirat. FreeBSD: kern_mkdirat. */
WRAP(int, mkdirat, (int dir, const char *path, mode_t mode))
{
    char buffer[NAME_MAX + 1];

    return linux_mkdirat(dir, stored_name(dir, path, buffer), mode & 0777);
}

/* On FreeBSD only root may make anything but a directory sticky: ufs_chmod, tmpfs_chmod. */
static bool may_set(mode_t mode, mode_t type)
{
    return DARWIN || (mode & S_ISVTX) == 0 || type == S_IFDIR || type == 0 || geteuid() == 0;
}

WRAP(int, fchmod, (int fd, mode_t mode))
{
    return may_set(mode, type_at(fd, "")) ? linux_fchmod(fd, mode) : fail(BSD_EFTYPE);
}

WRAP(int, fchmodat, (int dir, const char *path, mode_t mode, int flags))
{
    return may_set(mode, type_at(dir, path)) ? linux_fchmodat(dir, path, mode, flags)
                                             : fail(BSD_EFTYPE);
}

/* Unlinking a directory is EPERM. XNU: vn_authorize_unlink. FreeBSD: kern_funlinkat. */
WRAP(int, unlinkat, (int dir, const char *path, int flags))
{
    char buffer[NAME_MAX + 1];
    int result = linux_unlinkat(dir, stored_name(dir, path, buffer), flags);

    return result < 0 && errno == EISDIR ? fail(EPERM) : result;
}

/* With RENAME_EXCL, a name that is taken is EEXIST. XNU: renameat_internal. */
int renameatx_np(int from, const char *source, int to, const char *destination, unsigned flags)
{
    if (flags != 0 && flags != BSD_RENAME_EXCL)
        return fail(EINVAL);
    return renameat2(from, source, to, destination, flags != 0 ? RENAME_NOREPLACE : 0);
}
