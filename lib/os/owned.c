/* The user's own entries. */
#include "os/owned.h"

#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/modes.h"
#include "os/random.h"
#include "os/rename.h"

#include <unistd.h>

#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY)

int cby_open_owned(int parent, const char *name, int flags)
{
    int fd = cby_open_at(parent, name, flags | O_NOFOLLOW, 0);

    if (fd < 0 && errno == EACCES)
        fd = cby_repair_and_open(parent, name, flags | O_NOFOLLOW);
    return cby_above_stdio(fd);
}

int cby_make_private(int fd, const struct cby_stat *status)
{
    if (cby_drop_inherited_acl(fd) < 0)
        return -1;
    /* The group has no access either way, so a group that cannot be changed does no harm. */
    if ((status->mode & S_ISGID) != 0 && CBY_RETRY(fchown(fd, (uid_t)-1, getegid())) < 0 &&
        errno != EPERM && errno != EINVAL)
        return -1;
    return status->mode == 0700 ? 0 : cby_chmod_fd(fd, 0700);
}

static void rmdir_keeping_errno(int parent, const char *name)
{
    int saved = errno;

    (void)cby_rmdir_at(parent, name);
    errno = saved;
}

static int mkdir_private(int parent, const char *name)
{
    struct cby_stat status;

    if (cby_mkdir_at(parent, name, 0700) < 0)
        return -1;

    int fd = cby_open_owned(parent, name, DIRECTORY_FLAGS);
    int result = fd < 0 || cby_stat_fd(fd, &status) < 0 ? -1 : cby_make_private(fd, &status);

    cby_close(&fd);
    if (result < 0)
        rmdir_keeping_errno(parent, name);
    return result;
}

int cby_mkdir_atomic(int parent, const char *name)
{
    char temporary[CBY_RANDOM_NAME_SIZE];

    cby_temporary_name(temporary);
    if (mkdir_private(parent, temporary) < 0)
        return -1;
    if (cby_rename_exclusive(parent, temporary, parent, name) == 0)
        return 0;
    rmdir_keeping_errno(parent, temporary);
    /* Where there is no such rename, as on NFS, the directory is half-made for a moment. */
    if ((errno == EINVAL || errno == ENOSYS || errno == ENOTSUP || errno == EPERM) &&
        mkdir_private(parent, name) == 0)
        return 0;
    return errno == EEXIST ? 0 : -1;
}

/* Opening needs no /proc, and cby_chmod_directory no permission. */
static int chmod_new_directory(int parent, const char *name, mode_t mode)
{
    int fd = cby_open_at(parent, name, DIRECTORY_FLAGS | O_NOFOLLOW, 0);

    if (fd < 0)
        return errno == EACCES ? cby_chmod_directory(parent, name, mode) : -1;

    int result = cby_chmod_fd(fd, mode);

    cby_close(&fd);
    return result;
}

/* A directory that was swapped, or a refused chmod, is left for the caller's next step to meet. */
int cby_mkdir_fillable(int parent, const char *name, mode_t mode, mode_t *added)
{
    struct cby_stat status;

    if (cby_mkdir_at(parent, name, mode | S_IRWXU) < 0)
        return -1;

    int result = cby_stat_at(parent, name, &status);
    bool is_ours = result == 0 && status.type == CUBBY_TYPE_DIRECTORY && status.uid == geteuid();
    mode_t masked = is_ours ? S_IRWXU & ~status.mode : 0;

    if (added != NULL)
        *added = masked | (S_IRWXU & ~mode);
    if (masked != 0)
        result = chmod_new_directory(parent, name, status.mode | S_IRWXU);
    if (result == 0 || cby_is_declined(errno))
        return 0;
    rmdir_keeping_errno(parent, name);
    return -1;
}

static int probe_modes(int fd)
{
    struct cby_stat status;

    if (cby_stat_fd(fd, &status) < 0)
        return -1;
    if (status.uid != geteuid() || (status.mode & 077) != 0 ||
        (status.mode & (S_ISVTX | S_IWUSR)) == S_IWUSR)
        return 0;
    if (cby_chmod_fd(fd, CBY_LOCK_MODE) < 0)
        return errno == EPERM || errno == ENOTSUP || errno == ENOSYS ? 0 : -1;
    if (cby_stat_fd(fd, &status) < 0)
        return -1;
    return (status.mode & (S_ISVTX | 0777)) == CBY_LOCK_MODE;
}

int cby_keeps_modes(int parent)
{
    char name[CBY_RANDOM_NAME_SIZE];

    cby_temporary_name(name);
    if (cby_mkdir_at(parent, name, CBY_UNFINISHED_MODE) < 0)
        return -1;

    int fd = cby_open_owned(parent, name, DIRECTORY_FLAGS);
    int result = fd < 0 ? -1 : probe_modes(fd);

    cby_close(&fd);
    rmdir_keeping_errno(parent, name);
    return result;
}
