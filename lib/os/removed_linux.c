/* An overlay keeps a removed directory's link count, but getdents(2) fails where readdir(3) ends.
 */
#include "os/removed.h"

#if CBY_LINUX

#include "os/stat.h"

#include <sys/syscall.h>
#include <unistd.h>

int cby_is_removed(int fd)
{
    struct cby_stat status;
    char none;

    if (CBY_RETRY(syscall(SYS_getdents64, fd, &none, (size_t)0)) < 0 && errno == ENOENT)
        return 1;
    return cby_stat_fd(fd, &status) < 0 ? -1 : status.links == 0;
}

#endif
