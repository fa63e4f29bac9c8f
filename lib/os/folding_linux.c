/*
 * Linux has no call that says whether names are folded, so this goes by the type of file system.
 * FUSE, ZFS and the network file systems do not tell.
 */
#include "os/folding.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/file.h"

#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

/* From the kernel's headers, which musl does not bring and old systems have without these. */
#define GET_FLAGS _IOR('f', 1, long)
#define CASEFOLD_FLAG 0x40000000
#define XFS_MAGIC 0x58465342
#define XFS_GET_GEOMETRY _IOR('X', 100, struct xfs_geometry)
#define XFS_ASCII_CI_FLAG 0x1000

struct xfs_geometry {
    uint64_t before[11];
    uint32_t version, flags, after[3];
};

static bool is_exact_unless_marked(uint32_t magic)
{
    static const uint32_t known[] = {
        0xef53,     /* ext4 */
        0x01021994, /* tmpfs */
        0x794c7630, /* overlay */
        0x9123683e, /* btrfs */
        0xf2f52010, /* f2fs */
        0xca451a4e, /* bcachefs */
        0x858458f6, /* ramfs */
        0x73717368, /* squashfs */
        0xe0f5e1e2, /* erofs */
        0x9fa0,     /* proc */
        0x62656572, /* sysfs */
        XFS_MAGIC,
    };

    for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++) {
        if (known[i] == magic)
            return true;
    }
    return false;
}

static int read_mark(int fd, uint32_t magic, bool *marked)
{
    struct xfs_geometry geometry = {0};
    int flags[2] = {0}; /* the kernel writes an int, although the request says long */
    int result = magic == XFS_MAGIC ? CBY_RETRY(ioctl(fd, XFS_GET_GEOMETRY, &geometry))
                                    : CBY_RETRY(ioctl(fd, GET_FLAGS, flags));

    *marked = (geometry.flags & XFS_ASCII_CI_FLAG) != 0 || (flags[0] & CASEFOLD_FLAG) != 0;
    /* A file system that has no flags cannot have this one. */
    if (result < 0 && magic != XFS_MAGIC && (errno == ENOTTY || errno == EOPNOTSUPP))
        return 0;
    return result;
}

int cby_directory_may_fold(int dir, bool *may_fold)
{
    struct statfs status;

    *may_fold = true;
    if (CBY_RETRY(fstatfs(dir, &status)) < 0)
        return -1;
    if (!is_exact_unless_marked((uint32_t)status.f_type))
        return 0;

    int fd = cby_open_at(dir, ".", O_RDONLY | O_DIRECTORY, 0);
    int result = fd < 0 ? -1 : read_mark(fd, (uint32_t)status.f_type, may_fold);

    cby_close(&fd);
    if (result == 0)
        return 0;
    /* A sandbox or an emulator does not pass the question on, so the answer is unknown. */
    *may_fold = true;
    return errno == EPERM || errno == ENOSYS || errno == EINVAL || errno == ENOTTY ? 0 : -1;
}

#endif
