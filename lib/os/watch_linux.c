/* inotify(7). */
#include "os/watch.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/proc.h"

#include <sys/inotify.h>
#include <unistd.h>

int cby_watch_open(int directory)
{
    char path[CBY_FD_PATH_SIZE];
    int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);

    cby_fd_path(path, directory);
    if (fd >= 0 && inotify_add_watch(fd, path, IN_CREATE | IN_MOVED_TO) < 0)
        cby_close(&fd);
    return fd;
}

bool cby_watch_drain(int fd)
{
    char events[4096];
    bool any = false;

    while (read(fd, events, sizeof(events)) > 0)
        any = true;
    return any;
}

#endif
