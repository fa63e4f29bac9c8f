/* On macOS and FreeBSD, fchmodat(2) can be told not to follow a link. */
#include "os/modes.h"

#if CBY_BSD

#include "os/file.h"

int cby_chmod_directory(int dir, const char *name, mode_t mode)
{
    return CBY_RETRY(fchmodat(dir, name, mode, AT_SYMLINK_NOFOLLOW));
}

int cby_repair_and_open(int parent, const char *name, int flags)
{
    struct cby_stat status;

    if (cby_stat_at(parent, name, &status) < 0)
        return -1;

    mode_t mode = cby_repaired_mode(&status, false);

    if (mode != 0 && CBY_RETRY(fchmodat(parent, name, mode, AT_SYMLINK_NOFOLLOW)) < 0)
        return -1;
    return cby_open_at(parent, name, flags, 0);
}

#endif
