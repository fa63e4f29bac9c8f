/* macOS and FreeBSD have no mount ids. Each of their mounts has a device number of its own. */
#include "os/stat.h"

#if CBY_BSD

int cby_stat_with_mount(int dir, const char *name, struct cby_stat *status)
{
    return *name == '\0' ? cby_stat_fd(dir, status) : cby_stat_at(dir, name, status);
}

#endif
