/* Learns a file's mount from statx (Linux 5.8), else from /proc (3.15), else not at all. */
#include "os/stat.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

/* A system without /proc is no failure; running out of descriptors must not weaken the check. */
static int read_mount_id(int fd, struct cby_stat *status)
{
    static const char field[] = "\nmnt_id:";
    char path[64], text[256];

    (void)snprintf(path, sizeof(path), "/proc/thread-self/fdinfo/%d", fd);

    int info = cby_open(path, O_RDONLY);

    if (info < 0)
        return errno == ENOENT || errno == EACCES || errno == EPERM ? 0 : -1;

    ssize_t length = cby_read(info, text, sizeof(text) - 1);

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

static int stat_through_proc(int fd, const char *name, struct cby_stat *status)
{
    int pinned = -1;

    if (*name != '\0') {
        fd = pinned = cby_open_at(fd, name, O_PATH | O_NOFOLLOW, 0);
        if (pinned < 0)
            return -1;
    }

    int result = cby_stat_fd(fd, status) < 0 ? -1 : read_mount_id(fd, status);

    cby_close(&pinned);
    return result;
}

#ifdef STATX_MNT_ID
static struct cby_stat convert(const struct statx *found)
{
    return (struct cby_stat){
        .type = cby_type_of(found->stx_mode),
        .mode = found->stx_mode & 07777,
        .uid = found->stx_uid,
        .gid = found->stx_gid,
        .size = (off_t)found->stx_size,
        .blocks = (off_t)found->stx_blocks,
        .links = found->stx_nlink,
        .device = makedev(found->stx_dev_major, found->stx_dev_minor),
        .inode = found->stx_ino,
        .mtime_seconds = found->stx_mtime.tv_sec,
        .mtime_nanoseconds = found->stx_mtime.tv_nsec,
        .has_mount_id = true,
        .mount_id = found->stx_mnt_id,
    };
}
#endif

int cby_stat_with_mount(int dir, const char *name, struct cby_stat *status)
{
#ifdef STATX_MNT_ID
    int flags = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT;
    struct statx found;

    if (CBY_RETRY(statx(dir, name, flags, STATX_BASIC_STATS | STATX_MNT_ID, &found)) < 0) {
        /* Older C libraries stand in for a missing statx, and then refuse these flags. */
        if (errno != ENOSYS && errno != EPERM && errno != EINVAL)
            return -1;
    } else if ((found.stx_mask & STATX_MNT_ID) != 0) {
        *status = convert(&found);
        return 0;
    }
#endif
    return stat_through_proc(dir, name, status);
}

#endif
