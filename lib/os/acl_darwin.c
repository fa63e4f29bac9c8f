/* An ACL on macOS grants access whatever the mode says, so a private directory must have none. */
#include "os/modes.h"

#if CBY_DARWIN

#include <sys/acl.h>

int cby_drop_inherited_acl(int fd)
{
    acl_t acl = acl_get_fd_np(fd, ACL_TYPE_EXTENDED);
    acl_entry_t first;

    if (acl == NULL)
        return errno == ENOENT || errno == ENOTSUP || errno == ENOSYS ? 0 : -1;

    bool is_empty = acl_get_entry(acl, ACL_FIRST_ENTRY, &first) < 0;

    (void)acl_free(acl);
    if (is_empty)
        return 0;
    if ((acl = acl_init(0)) == NULL)
        return -1;

    int result = CBY_RETRY(acl_set_fd_np(fd, acl, ACL_TYPE_EXTENDED));

    (void)acl_free(acl);
    return result;
}

#endif
