/* Locking and removing one entry. */
#include "temp/leftover.h"

#include "os/fd.h"
#include "os/owned.h"
#include "resolve/dir.h"

#include <sys/file.h>

static int lock_named(const struct cby_litter *litter, int fd)
{
    struct stat opened, named;

    if (CBY_RETRY(flock(fd, LOCK_EX | LOCK_NB)) < 0)
        return errno == EWOULDBLOCK ? CBY_SWEEP_IN_USE : -1;
    if (CBY_RETRY(fstat(fd, &opened)) < 0 ||
        CBY_RETRY(fstatat(litter->parent, litter->name, &named, AT_SYMLINK_NOFOLLOW)) < 0)
        return -1;
    return cby_same_inode(&opened, &named) ? 0 : CBY_SWEEP_ABSENT;
}

int cby_sweep_lock(const struct cby_litter *litter, int *fd, cubby_error **error)
{
    *fd = cby_open_owned(litter->parent, litter->name, O_RDONLY | O_NONBLOCK);

    int result = *fd >= 0 ? lock_named(litter, *fd) : -1;

    if (result != 0)
        cby_close(fd);
    if (result >= 0 || errno == ENOENT)
        return result >= 0 ? result : CBY_SWEEP_ABSENT;
    return cby_fail_at(error, errno, CUBBY_REASON_SYSTEM, litter->label, litter->name,
                       "cannot lock it");
}

int cby_sweep_remove(const struct cby_litter *litter, cubby_error **error)
{
    cubby_dir *dir = NULL;
    int result = cby_dir_adopt(litter->parent, litter->label, NULL, &dir, error);

    if (result == 0)
        result = cubby_dir_remove_tree(dir, litter->name, error);
    cubby_dir_close(&dir);
    return result;
}
