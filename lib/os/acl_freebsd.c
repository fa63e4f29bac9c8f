/* A FreeBSD file system has NFSv4 ACLs, as ZFS does, or POSIX.1e ones, or neither. */
#include "os/modes.h"

#if CBY_FREEBSD

#include <sys/acl.h>

static int ignore_if_other_kind(void)
{
    return errno == EINVAL || errno == ENOTSUP ? 0 : -1;
}

/* Leaves only what the mode says. */
static int strip(int fd, acl_type_t type)
{
    acl_t acl = acl_get_fd_np(fd, type), plain = NULL;
    int is_plain = 0;

    if (acl == NULL)
        return ignore_if_other_kind();

    int result = acl_is_trivial_np(acl, &is_plain);

    if (result == 0 && !is_plain)
        result = (plain = acl_strip_np(acl, 0)) == NULL ? -1 : acl_set_fd_np(fd, plain, type);
    if (plain != NULL)
        (void)acl_free(plain);
    (void)acl_free(acl);
    return result;
}

static int drop_default(int fd)
{
    acl_t acl = acl_get_fd_np(fd, ACL_TYPE_DEFAULT);
    acl_entry_t first;

    if (acl == NULL)
        return ignore_if_other_kind();

    int found = acl_get_entry(acl, ACL_FIRST_ENTRY, &first);

    (void)acl_free(acl);
    return found > 0 ? acl_delete_fd_np(fd, ACL_TYPE_DEFAULT) : found;
}

int cby_drop_inherited_acl(int fd)
{
    return strip(fd, ACL_TYPE_NFS4) < 0 || strip(fd, ACL_TYPE_ACCESS) < 0 ? -1 : drop_default(fd);
}

#endif
