/* A removed directory has no links. APFS does not promise that, so macOS also asks for its path. */
#include "os/removed.h"

#if CBY_BSD

#include "os/stat.h"

#include <fcntl.h>
#include <sys/param.h>

static int has_lost_its_path(int fd, const struct cby_stat *status)
{
#ifdef F_GETPATH
    char path[MAXPATHLEN];
    struct cby_stat named;

    if (CBY_RETRY(fcntl(fd, F_GETPATH, path)) < 0 || cby_lstat_path(path, &named) < 0)
        return errno == ENOENT;
    return !cby_same_inode(status, &named);
#else
    (void)fd, (void)status;
    return 0;
#endif
}

int cby_is_removed(int fd)
{
    struct cby_stat status;

    if (cby_stat_fd(fd, &status) < 0)
        return -1;
    /* Two looks, lest a rename between the two calls of one pass for a removal. */
    for (int look = 0; look < 2 && status.links != 0; look++) {
        if (!has_lost_its_path(fd, &status))
            return 0;
    }
    return 1;
}

#endif
