/* Nothing is watched on macOS, FreeBSD and Windows, so waiters poll the directory. */
#include "os/watch.h"

#if CBY_BSD || CBY_WINDOWS

int cby_watch_open(int directory)
{
    (void)directory;
    return cby_unsupported();
}

bool cby_watch_drain(int fd)
{
    (void)fd;
    return false;
}

#endif
