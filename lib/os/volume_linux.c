/* Classes file systems by the magic number that statfs(2) gives. */
#include "os/volume.h"

#if CBY_LINUX

#include "os/stat.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

static const struct {
    const char *name;
    uint32_t magic;
    enum cby_volume_kind kind;
} known[] = {
    {"tmpfs", 0x01021994, CBY_VOLUME_LOCAL},    {"ext4", 0xef53, CBY_VOLUME_LOCAL},
    {"xfs", 0x58465342, CBY_VOLUME_LOCAL},      {"btrfs", 0x9123683e, CBY_VOLUME_LOCAL},
    {"overlay", 0x794c7630, CBY_VOLUME_LOCAL},  {"zfs", 0x2fc12fc1, CBY_VOLUME_LOCAL},
    {"fuse", 0x65735546, CBY_VOLUME_FOREIGN},   {"9p", 0x01021997, CBY_VOLUME_FOREIGN},
    {"vfat", 0x4d44, CBY_VOLUME_FOREIGN},       {"exfat", 0x2011bab0, CBY_VOLUME_FOREIGN},
    {"ntfs", 0x5346544e, CBY_VOLUME_FOREIGN},   {"ntfs3", 0x7366746e, CBY_VOLUME_FOREIGN},
    {"vboxsf", 0x786f4256, CBY_VOLUME_FOREIGN}, {"nfs", 0x6969, CBY_VOLUME_NETWORK},
    {"cifs", 0xff534d42, CBY_VOLUME_NETWORK},   {"smb2", 0xfe534d42, CBY_VOLUME_NETWORK},
    {"ceph", 0x00c36400, CBY_VOLUME_NETWORK},   {"afs", 0x5346414f, CBY_VOLUME_NETWORK},
    {"kafs", 0x6b414653, CBY_VOLUME_NETWORK},   {"coda", 0x73757245, CBY_VOLUME_NETWORK},
    {"lustre", 0x0bd00bd0, CBY_VOLUME_NETWORK}, {"gpfs", 0x47504653, CBY_VOLUME_NETWORK},
    {"gfs2", 0x01161970, CBY_VOLUME_NETWORK},   {"ocfs2", 0x7461636f, CBY_VOLUME_NETWORK},
};

static void classify(const struct statfs *status, struct cby_volume *volume)
{
    volume->read_only = (status->f_flags & ST_RDONLY) != 0;
    volume->kind = CBY_VOLUME_LOCAL;
    for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++) {
        if (known[i].magic == (uint32_t)status->f_type) {
            volume->kind = known[i].kind;
            (void)snprintf(volume->name, sizeof(volume->name), "%s", known[i].name);
            return;
        }
    }
    (void)snprintf(volume->name, sizeof(volume->name), "type 0x%x", (unsigned)status->f_type);
}

/* qemu's 9p gives the type of its host's disk, but a disk has a device number and 9p has none. */
static int unmask_9p(int fd, struct cby_volume *volume)
{
    struct cby_stat status;

    if (strcmp(volume->name, "ext4") != 0 && strcmp(volume->name, "xfs") != 0)
        return 0;
    if (cby_stat_fd(fd, &status) < 0)
        return -1;
    if (major(status.device) == 0) {
        volume->kind = CBY_VOLUME_FOREIGN;
        (void)snprintf(volume->name, sizeof(volume->name), "9p");
    }
    return 0;
}

int cby_volume_examine(int fd, struct cby_volume *volume)
{
    struct statfs status;

    if (CBY_RETRY(fstatfs(fd, &status)) < 0)
        return -1;
    classify(&status, volume);
    if (unmask_9p(fd, volume) < 0)
        return -1;
    volume->mkdir_sets_sticky = volume->kind == CBY_VOLUME_LOCAL;
    return 0;
}

#endif
