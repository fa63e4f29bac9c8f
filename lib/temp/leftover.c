/* Locking and removing one entry. */
#include "temp/leftover.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/flock.h"
#include "os/owned.h"
#include "os/stat.h"
#include "resolve/dir.h"

static int lock_named(const struct cby_leftover *leftover, int fd)
{
    struct cby_stat opened, named;

    if (cby_flock_in(leftover->is_root ? fd : leftover->parent, fd, CBY_FLOCK_EXCLUSIVE) < 0)
        return errno == EWOULDBLOCK ? CBY_LEFTOVER_IN_USE : -1;
    if (cby_stat_fd(fd, &opened) < 0 || cby_stat_at(leftover->parent, leftover->name, &named) < 0)
        return -1;
    return cby_same_inode(&opened, &named) ? 0 : CBY_LEFTOVER_ABSENT;
}

int cby_leftover_lock(const struct cby_leftover *leftover, int *fd, cubby_error **error)
{
    *fd = cby_open_owned(leftover->parent, leftover->name, O_RDONLY | O_NONBLOCK);

    int result = *fd >= 0 ? lock_named(leftover, *fd) : -1;

    /* NFS locks a regular file exclusively only through a descriptor that can write. */
    if (result < 0 && errno == EBADF) {
        cby_close(fd);
        *fd = cby_open_owned(leftover->parent, leftover->name, O_RDWR | O_NONBLOCK);
        result = *fd >= 0 ? lock_named(leftover, *fd) : -1;
    }
    if (result != 0)
        cby_close(fd);
    if (result >= 0 || cby_is_gone_errno(errno))
        return result >= 0 ? result : CBY_LEFTOVER_ABSENT;
    return cby_fail_at(error, errno, CUBBY_REASON_SYSTEM, leftover->label, leftover->name,
                       "cannot lock it");
}

int cby_leftover_remove(const struct cby_leftover *leftover, cubby_error **error)
{
    cubby_dir *dir = NULL;
    int result = cby_dir_adopt(leftover->parent, leftover->label, NULL, &dir, error);

    if (result == 0)
        result = cubby_dir_remove_tree(dir, leftover->name, error);
    cubby_dir_close(&dir);
    return result;
}
