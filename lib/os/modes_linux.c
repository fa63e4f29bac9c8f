/*
 * Linux's fchmodat(2) follows links, so an entry is pinned with O_PATH and changed through /proc.
 */
#include "os/modes.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/file.h"
#include "os/proc.h"
#include "os/volume.h"

#include <sys/xattr.h>

int cby_repair_and_open(int parent, const char *name, int flags)
{
    int pinned = cby_open_at(parent, name, O_PATH | O_NOFOLLOW, 0), fd = -1;
    char path[CBY_FD_PATH_SIZE];
    struct cby_volume volume;
    struct cby_stat status;

    if (pinned >= 0 && cby_stat_fd(pinned, &status) == 0 &&
        cby_volume_examine(pinned, &volume) == 0) {
        mode_t mode = cby_repaired_mode(&status, volume.mkdir_sets_sticky);

        cby_fd_path(path, pinned);
        if (mode == 0 || CBY_RETRY(chmod(path, mode)) == 0)
            fd = cby_open(path, flags & ~O_NOFOLLOW);
        /* The entry is pinned, so ENOENT means that there is no /proc. */
        if (status.type == CUBBY_TYPE_SYMLINK || (fd < 0 && errno == ENOENT)) {
            cby_close(&fd);
            errno = EACCES;
        }
    }
    cby_close(&pinned);
    return fd;
}

int cby_chmod_directory(int dir, const char *name, mode_t mode)
{
    char path[CBY_FD_PATH_SIZE];
    int fd = cby_open_at(dir, name, O_PATH | O_DIRECTORY | O_NOFOLLOW, 0);
    int result = fd < 0 || cby_fd_path_checked(path, fd) < 0 ? -1 : CBY_RETRY(chmod(path, mode));

    cby_close(&fd);
    return result;
}

int cby_drop_inherited_acl(int fd)
{
    static const char *const names[] = {"system.posix_acl_access", "system.posix_acl_default"};

    if (CBY_RETRY(fgetxattr(fd, names[1], NULL, 0)) < 0)
        return errno == ENODATA || errno == ENOTSUP || errno == ENOSYS ? 0 : -1;
    for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
        if (CBY_RETRY(fremovexattr(fd, names[i])) < 0 && errno != ENODATA)
            return -1;
    }
    return 0;
}

#endif
