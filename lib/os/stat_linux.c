/* Learns a file's mount from statx (Linux 5.8), else from fdinfo (3.15), else from the mount table.
 */
#include "os/stat.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/file.h"
#include "os/mount_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* The kernel's statx(2), spelled out because musl and old glibc do not declare it. */
#define KERNEL_BASIC_STATS 0x7ffU
#define KERNEL_MNT_ID 0x1000U

struct kernel_statx {
    uint32_t mask, block_size;
    uint64_t attributes;
    uint32_t links, uid, gid;
    uint16_t mode, unused_mode;
    uint64_t inode, size, blocks, attributes_mask;
    struct {
        int64_t seconds;
        uint32_t nanoseconds, unused;
    } atime, btime, ctime, mtime;
    uint32_t rdev_major, rdev_minor, dev_major, dev_minor;
    uint64_t mount_id;
    uint64_t unused[13];
};

_Static_assert(sizeof(struct kernel_statx) == 256, "the kernel writes 256 bytes");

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
    int known = 1;

    if (found != NULL)
        status->mount_id = strtoull(found + strlen(field), NULL, 10);
    else
        known = cby_mount_table_find(fd, &status->mount_id);
    status->has_mount_id = known > 0;
    status->is_mount_by_path = found == NULL;
    return known < 0 ? -1 : 0;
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

static struct cby_stat convert(const struct kernel_statx *found)
{
    return (struct cby_stat){
        .type = cby_type_of(found->mode),
        .mode = found->mode & 07777,
        .uid = found->uid,
        .gid = found->gid,
        .size = (off_t)found->size,
        .blocks = (off_t)found->blocks,
        .links = found->links,
        .device = makedev(found->dev_major, found->dev_minor),
        .inode = found->inode,
        .mtime_seconds = found->mtime.seconds,
        .mtime_nanoseconds = found->mtime.nanoseconds,
        .has_mount_id = true,
        .mount_id = found->mount_id,
    };
}

static int call_statx(int dir, const char *name, struct kernel_statx *found)
{
#ifdef SYS_statx
    int flags = AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT;

    return (int)CBY_RETRY(
        syscall(SYS_statx, dir, name, flags, KERNEL_BASIC_STATS | KERNEL_MNT_ID, found));
#else
    (void)dir, (void)name, (void)found;
    return cby_unsupported();
#endif
}

/* qemu-user claims a mount id and always gives 0, which would make all mounts one. */
int cby_stat_with_mount(int dir, const char *name, struct cby_stat *status)
{
    struct kernel_statx found;

    if (call_statx(dir, name, &found) < 0) {
        /* A seccomp filter refuses with EPERM, and an emulator may refuse the flags. */
        if (errno != ENOSYS && errno != EPERM && errno != EINVAL)
            return -1;
    } else if ((found.mask & KERNEL_MNT_ID) != 0 && found.mount_id != 0) {
        *status = convert(&found);
        return 0;
    }
    return stat_through_proc(dir, name, status);
}

#endif
