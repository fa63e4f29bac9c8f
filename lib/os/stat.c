/* Learns a file's mount from statx (Linux 5.8), else from /proc (3.15), else goes by st_dev. */
#include "os/stat.h"

#include "os/fd.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int plain_status(int fd, const char *name, struct cby_status *status)
{
    status->has_mount_id = false;
    status->mount_id = 0;
    if (*name == '\0')
        return CBY_RETRY(fstat(fd, &status->stat));
    return CBY_RETRY(fstatat(fd, name, &status->stat, AT_SYMLINK_NOFOLLOW));
}

#ifdef __linux__

#include <sys/sysmacros.h>

/* A system without /proc is no failure; running out of descriptors must not weaken the check. */
static int read_mount_id(int fd, struct cby_status *status)
{
    static const char field[] = "\nmnt_id:";
    char path[64], text[256];

    (void)snprintf(path, sizeof(path), "/proc/thread-self/fdinfo/%d", fd);

    int info = CBY_RETRY(open(path, O_RDONLY | O_CLOEXEC));

    if (info < 0)
        return errno == ENOENT || errno == EACCES || errno == EPERM ? 0 : -1;

    ssize_t length = CBY_RETRY(read(info, text, sizeof(text) - 1));

    cby_close(&info);
    if (length < 0)
        return -1;
    text[length] = '\0';

    const char *found = strstr(text, field);

    status->has_mount_id = found != NULL;
    if (found != NULL)
        status->mount_id = strtoull(found + strlen(field), NULL, 10);
    return 0;
}

static int status_from_proc(int fd, const char *name, struct cby_status *status)
{
    int pinned = -1;

    if (*name != '\0') {
        fd = pinned = CBY_RETRY(openat(fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC));
        if (pinned < 0)
            return -1;
    }

    int result = plain_status(fd, "", status) < 0 ? -1 : read_mount_id(fd, status);

    cby_close(&pinned);
    return result;
}

#ifdef STATX_MNT_ID
static void convert(const struct statx *from, struct cby_status *status)
{
    status->has_mount_id = true;
    status->mount_id = from->stx_mnt_id;
    status->stat = (struct stat){
        .st_dev = makedev(from->stx_dev_major, from->stx_dev_minor),
        .st_ino = from->stx_ino,
        .st_mode = from->stx_mode,
        .st_nlink = from->stx_nlink,
        .st_uid = from->stx_uid,
        .st_gid = from->stx_gid,
        .st_size = (off_t)from->stx_size,
        .st_blocks = (blkcnt_t)from->stx_blocks,
        .st_mtim = {(time_t)from->stx_mtime.tv_sec, from->stx_mtime.tv_nsec},
    };
}
#endif

int cby_status_at(int fd, const char *name, struct cby_status *status)
{
#ifdef STATX_MNT_ID
    int flags = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT;
    struct statx found;

    if (CBY_RETRY(statx(fd, name, flags, STATX_BASIC_STATS | STATX_MNT_ID, &found)) < 0) {
        /* Older C libraries stand in for a missing statx, and then refuse these flags. */
        if (errno != ENOSYS && errno != EPERM && errno != EINVAL)
            return -1;
    } else if ((found.stx_mask & STATX_MNT_ID) != 0) {
        convert(&found, status);
        return 0;
    }
#endif
    return status_from_proc(fd, name, status);
}

#else

int cby_status_at(int fd, const char *name, struct cby_status *status)
{
    return plain_status(fd, name, status);
}

#endif

/* Where there are ids, st_dev must not count: it varies within one btrfs or overlay mount. */
bool cby_same_mount(const struct cby_status *a, const struct cby_status *b)
{
    if (a->has_mount_id && b->has_mount_id)
        return a->mount_id == b->mount_id;
    return a->stat.st_dev == b->stat.st_dev;
}
