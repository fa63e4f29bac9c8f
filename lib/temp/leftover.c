/* Locking and removing one entry. */
#include "temp/leftover.h"

#include "os/fd.h"
#include "os/owned.h"
#include "resolve/dir.h"

#include <sys/file.h>

static int lock_named(const struct cby_leftover *leftover, int fd)
{
    struct stat opened, named;

    if (CBY_RETRY(flock(fd, LOCK_EX | LOCK_NB)) < 0)
        return errno == EWOULDBLOCK ? CBY_LEFTOVER_IN_USE : -1;
    if (CBY_RETRY(fstat(fd, &opened)) < 0 ||
        CBY_RETRY(fstatat(leftover->parent, leftover->name, &named, AT_SYMLINK_NOFOLLOW)) < 0)
        return -1;
    return cby_same_inode(&opened, &named) ? 0 : CBY_LEFTOVER_ABSENT;
}

int cby_leftover_lock(const struct cby_leftover *leftover, int *fd, cubby_error **error)
{
    *fd = cby_open_owned(leftover->parent, leftover->name, O_RDONLY | O_NONBLOCK);

    int result = *fd >= 0 ? lock_named(leftover, *fd) : -1;

    if (result != 0)
        cby_close(fd);
    if (result >= 0 || errno == ENOENT)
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
