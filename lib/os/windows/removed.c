/* A directory that was removed has no links. */
#include "os/removed.h"

#include "os/stat.h"

int cby_is_removed(int fd)
{
    struct cby_stat status;

    return cby_stat_fd(fd, &status) < 0 ? -1 : status.links == 0;
}
