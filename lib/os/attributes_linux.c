/* Linux's extended attributes. An ACL is one of them, in a format that the kernel has fixed. */
#include "os/attributes.h"

#if CBY_LINUX

#include "os/file.h"
#include "os/proc.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>

#define POSIX_ACL "system.posix_acl_access"
#define NFS_ACL "system.nfs4_acl"
#define LARGEST_VALUE 65536

enum {
    OWNING_GROUP = 0x04,
    NAMED_GROUP = 0x08,
    MASK = 0x10,
    OTHERS = 0x20
};

/* Little-endian on every machine. */
struct kernel_acl {
    uint32_t version;
    struct kernel_acl_entry {
        uint16_t tag, permissions;
        uint32_t id;
    } entries[];
};

int cby_pin(int dir, const char *name)
{
    return cby_open_at(dir, name, O_PATH | O_NOFOLLOW, 0);
}

int cby_chmod_pinned(int fd, mode_t mode)
{
    char path[CBY_FD_PATH_SIZE];

    return cby_fd_path_checked(path, fd) < 0 ? -1 : CBY_RETRY(chmod(path, mode));
}

int cby_chmod_no_follow(int dir, const char *name, mode_t mode)
{
    (void)dir, (void)name, (void)mode;
    return cby_unsupported();
}

/* Here and below, EBADF means a pinned file, which only /proc can reach. */
ssize_t cby_xattr_list(int fd, char *names, size_t size)
{
    char path[CBY_FD_PATH_SIZE];
    ssize_t length = CBY_RETRY(flistxattr(fd, names, size));

    if (length < 0 && errno == EBADF && cby_fd_path_checked(path, fd) == 0)
        length = CBY_RETRY(listxattr(path, names, size));
    return length;
}

ssize_t cby_xattr_get(int fd, const char *name, void *value, size_t size)
{
    char path[CBY_FD_PATH_SIZE];
    ssize_t length = CBY_RETRY(fgetxattr(fd, name, value, size));

    if (length < 0 && errno == EBADF && cby_fd_path_checked(path, fd) == 0)
        length = CBY_RETRY(getxattr(path, name, value, size));
    return length;
}

int cby_xattr_set(int fd, const char *name, const void *value, size_t size)
{
    return CBY_RETRY(fsetxattr(fd, name, value, size, 0));
}

bool cby_xattr_is_plain(const char *name)
{
    static const char *const special[] = {POSIX_ACL,      NFS_ACL,        "security.capability",
                                          "security.ima", "security.evm", "security.SMACK64EXEC"};

    for (size_t i = 0; i < sizeof(special) / sizeof(*special); i++) {
        if (strcmp(name, special[i]) == 0)
            return false;
    }
    return true;
}

/* 0 when there is none. */
static ssize_t get_acl(int fd, const char *name, void *value, size_t size)
{
    ssize_t length = cby_xattr_get(fd, name, value, size);

    return length < 0 && (errno == ENODATA || errno == ENOTSUP) ? 0 : length;
}

int cby_acl_clear(int fd)
{
    ssize_t length = get_acl(fd, POSIX_ACL, NULL, 0);

    return length <= 0 ? (int)length : CBY_RETRY(fremovexattr(fd, POSIX_ACL));
}

/* The permissions that all entries with this tag share. */
static unsigned shared_by(const struct kernel_acl *acl, size_t count, unsigned tag)
{
    unsigned shared = 07;

    for (size_t i = 0; i < count; i++) {
        if (le16toh(acl->entries[i].tag) == tag)
            shared &= le16toh(acl->entries[i].permissions);
    }
    return shared;
}

static void limit(struct kernel_acl *acl, size_t count, unsigned tag, unsigned most)
{
    for (size_t i = 0; i < count; i++) {
        if (le16toh(acl->entries[i].tag) == tag)
            acl->entries[i].permissions &= htole16((uint16_t)most);
    }
}

/* The old group's members become others. The new group's were others, or in any of the groups. */
static void narrow(struct kernel_acl *acl, size_t count, bool same_group, mode_t *mode)
{
    if (!same_group) {
        *mode &= 07770 | (shared_by(acl, count, OWNING_GROUP) & shared_by(acl, count, MASK));
        limit(acl, count, OWNING_GROUP,
              shared_by(acl, count, OTHERS) & shared_by(acl, count, NAMED_GROUP));
    }
    limit(acl, count, MASK, *mode >> 3 & 07);
    limit(acl, count, OTHERS, *mode & 07);
}

static int copy_acl(int from, int to, bool same_group, mode_t *mode, struct kernel_acl *acl)
{
    ssize_t length = get_acl(from, POSIX_ACL, acl, LARGEST_VALUE);

    if (length > (ssize_t)sizeof(*acl)) {
        narrow(acl, ((size_t)length - sizeof(*acl)) / sizeof(*acl->entries), same_group, mode);
        return cby_xattr_set(to, POSIX_ACL, acl, (size_t)length) < 0 ? -1 : 1;
    }
    if (length >= 0)
        length = get_acl(from, NFS_ACL, acl, LARGEST_VALUE);
    if (length <= 0)
        return (int)length;
    return same_group ? cby_xattr_set(to, NFS_ACL, acl, (size_t)length) : cby_unsupported();
}

int cby_acl_copy(int from, int to, bool same_group, mode_t *mode)
{
    struct kernel_acl *acl = malloc(LARGEST_VALUE);
    int result = acl != NULL ? copy_acl(from, to, same_group, mode, acl) : -1;
    int saved = errno;

    free(acl);
    errno = saved;
    return result;
}

#endif
