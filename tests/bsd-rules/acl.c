/*
 * ACLs, kept as Linux's POSIX ones, which are inherited as theirs are. An ACL here only knows
 * whether it says more than the mode, and setting one can only remove that.
 *
 * macOS has one type, gives ENOENT for a file without an ACL, and returns 0 for an entry and -1 for
 * none. Libc: acl_get_fd_np, acl_get_entry. FreeBSD is shown with a file system that has POSIX.1e
 * ACLs, by its sys/acl.h and the POSIX.1e draft: another type is EINVAL, and an entry is 1.
 */
#include "bsd-rules/include/sys/acl.h"
#include "bsd-rules/rules.h"

#include <stdlib.h>
#include <sys/xattr.h>

#define ACCESS "system.posix_acl_access"
#define DEFAULT "system.posix_acl_default"

struct acl {
    bool is_extended;
};

static bool is_known(acl_type_t type)
{
    return DARWIN ? type == ACL_TYPE_EXTENDED : type == ACL_TYPE_ACCESS || type == ACL_TYPE_DEFAULT;
}

acl_t acl_init(int count)
{
    (void)count;
    return calloc(1, sizeof(struct acl));
}

int acl_free(void *acl)
{
    free(acl);
    return 0;
}

acl_t acl_get_fd_np(int fd, acl_type_t type)
{
    bool is_extended = (type != ACL_TYPE_DEFAULT && fgetxattr(fd, ACCESS, NULL, 0) > 0) ||
                       (type != ACL_TYPE_ACCESS && fgetxattr(fd, DEFAULT, NULL, 0) > 0);

    if (!is_known(type) || (DARWIN && !is_extended)) {
        errno = is_known(type) ? ENOENT : EINVAL;
        return NULL;
    }

    acl_t acl = acl_init(0);

    if (acl != NULL)
        acl->is_extended = is_extended;
    return acl;
}

int acl_delete_fd_np(int fd, acl_type_t type)
{
    if (!is_known(type))
        return fail(EINVAL);
    if (type != ACL_TYPE_DEFAULT && fremovexattr(fd, ACCESS) < 0 && errno != ENODATA)
        return -1;
    return type != ACL_TYPE_ACCESS && fremovexattr(fd, DEFAULT) < 0 && errno != ENODATA ? -1 : 0;
}

int acl_set_fd_np(int fd, acl_t acl, acl_type_t type)
{
    return acl->is_extended ? fail(ENOTSUP) : acl_delete_fd_np(fd, type);
}

int acl_get_entry(acl_t acl, int which, acl_entry_t *entry)
{
    (void)which;
    *entry = acl;
    if (FREEBSD)
        return acl->is_extended;
    return acl->is_extended ? 0 : fail(EINVAL);
}

int acl_is_trivial_np(acl_t acl, int *is_trivial)
{
    *is_trivial = !acl->is_extended;
    return 0;
}

acl_t acl_strip_np(acl_t acl, int recalculate_mask)
{
    (void)acl, (void)recalculate_mask;
    return acl_init(0);
}
