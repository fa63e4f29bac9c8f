/* What the system tells of itself: the boot id, the user's temporary directory and volumes. */
#include "bsd-rules/rules.h"

#include <ctype.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#define UUID_LENGTH 36
#define UUID_BYTES 16

/* A test that masks the file stands for a sandbox that denies the sysctl. */
static int read_boot_id(char text[static UUID_LENGTH + 1])
{
    int fd = linux_openat64(AT_FDCWD, "/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return -1;

    ssize_t length = read(fd, text, UUID_LENGTH);

    (void)close(fd);
    if (length != UUID_LENGTH)
        return length < 0 ? -1 : fail(EPERM);
    text[length] = '\0';
    return 0;
}

static size_t to_upper_case(char *text)
{
    for (int i = 0; i < UUID_LENGTH; i++)
        text[i] = (char)toupper((unsigned char)text[i]);
    return UUID_LENGTH + 1;
}

static size_t to_bytes(char *text)
{
    for (int from = 0, to = 0; to < UUID_BYTES; from += 2, to++) {
        from += text[from] == '-';
        text[to] = (char)strtoul((char[]){text[from], text[from + 1], '\0'}, NULL, 16);
    }
    return UUID_BYTES;
}

/*
 * The boot id is a string on macOS (XNU: bootsessionuuid_string, in kern_sysctl.c) and 16 bytes on
 * FreeBSD (sysctl_bootid). A Seatbelt profile may refuse it, as sandbox-runtime's does.
 */
int sysctlbyname(const char *name, void *old, size_t *old_size, void *new, size_t new_size)
{
    char id[UUID_LENGTH + 1];

    if (strcmp(name, DARWIN ? "kern.bootsessionuuid" : "kern.boot_id") != 0)
        return fail(ENOENT);
    if (new != NULL || new_size != 0 || (DARWIN && getenv("BSD_RULES_SEATBELT") != NULL))
        return fail(EPERM);
    if (read_boot_id(id) < 0)
        return -1;

    size_t size = DARWIN ? to_upper_case(id) : to_bytes(id);

    if (old != NULL && *old_size < size)
        return fail(ENOMEM);
    if (old != NULL)
        memcpy(old, id, size);
    *old_size = size;
    return 0;
}

/*
 * macOS knows the user's temporary directory whatever TMPDIR says, and turns to TMPDIR and
 * /var/tmp only when that lookup fails. Libc: confstr.
 */
WRAP(size_t, confstr, (int name, char *buffer, size_t size))
{
    if (FREEBSD || name != BSD_CS_DARWIN_USER_TEMP_DIR)
        return linux_confstr(name, buffer, size);

    const char *path = getenv("BSD_RULES_USER_TEMP_DIR");

    if (path == NULL && ((path = getenv("TMPDIR")) == NULL || access(path, W_OK) < 0))
        path = "/var/tmp/";
    return (size_t)snprintf(buffer, size, "%s", path) + 1;
}

/* macOS counts the largest resident size in bytes. XNU: calcru. */
WRAP(int, getrusage, (int who, struct rusage *usage))
{
    int result = linux_getrusage(who, usage);

    if (DARWIN && result == 0)
        usage->ru_maxrss *= 1024;
    return result;
}

int issetugid(void)
{
    return getauxval(AT_SECURE) != 0;
}

static const char *volume_name(const struct statfs *volume)
{
    switch (volume->f_type) {
    case NFS_SUPER_MAGIC:
        return "nfs";
    case FUSE_SUPER_MAGIC:
        return DARWIN ? "macfuse" : "fusefs";
    default:
        return DARWIN ? "apfs" : "ufs";
    }
}

/* Both name the file system, and have a flag for those that are local: sys/mount.h. */
int bsd_fstatfs(int fd, struct bsd_statfs *status)
{
    struct statfs volume;

    if (fstatfs(fd, &volume) < 0)
        return -1;
    status->f_flags = ((volume.f_flags & ST_RDONLY) != 0 ? BSD_MNT_RDONLY : 0) |
                      (volume.f_type != NFS_SUPER_MAGIC ? BSD_MNT_LOCAL : 0);
    /* XNU then shows each user as the owner: vnode_attr_handle_uid_and_gid. */
    if (DARWIN && getenv("BSD_RULES_IGNORE_OWNERS") != NULL)
        status->f_flags |= BSD_MNT_IGNORE_OWNERSHIP;
    (void)snprintf(status->f_fstypename, sizeof(status->f_fstypename), "%s", volume_name(&volume));
    return 0;
}
