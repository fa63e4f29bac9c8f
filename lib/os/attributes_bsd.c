/* What macOS and FreeBSD share: neither gives attributes through a descriptor without access. */
#include "os/attributes.h"

#if CBY_BSD

#include "os/modes.h"

#include <fcntl.h>

int cby_pin(int dir, const char *name)
{
    (void)dir, (void)name;
    return cby_unsupported();
}

int cby_chmod_pinned(int fd, mode_t mode)
{
    (void)fd, (void)mode;
    return cby_unsupported();
}

int cby_chmod_no_follow(int dir, const char *name, mode_t mode)
{
    return CBY_RETRY(fchmodat(dir, name, mode, AT_SYMLINK_NOFOLLOW));
}

int cby_acl_clear(int fd)
{
    return cby_drop_inherited_acl(fd);
}

#endif
