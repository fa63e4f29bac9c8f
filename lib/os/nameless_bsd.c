/* macOS, FreeBSD and Windows cannot create a file without a name. */
#include "os/nameless.h"

#if CBY_BSD || CBY_WINDOWS

int cby_open_nameless(int dir, int flags, mode_t mode)
{
    (void)dir, (void)flags, (void)mode;
    return cby_unsupported();
}

int cby_link_nameless(int fd, int dir, const char *name)
{
    (void)fd, (void)dir, (void)name;
    return cby_unsupported();
}

#endif
