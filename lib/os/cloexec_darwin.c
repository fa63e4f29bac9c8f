/* macOS makes the descriptor first and sets its flags afterwards. */
#include "os/cloexec.h"

#if CBY_DARWIN

#include "os/fd.h"

#include <sys/socket.h>
#include <unistd.h>

static int set_flags(int fd, bool blocking)
{
    if (fd >= 0 && (cby_set_inheritable(fd, false) < 0 || cby_set_blocking(fd, blocking) < 0))
        cby_close(&fd);
    return fd;
}

int cby_unix_socket(void)
{
    return set_flags(socket(AF_UNIX, SOCK_STREAM, 0), false);
}

int cby_unix_accept(int listener)
{
    return set_flags(CBY_RETRY(accept(listener, NULL, NULL)), true);
}

int cby_pipe(int ends[2])
{
    if (pipe(ends) < 0)
        return -1;
    ends[0] = set_flags(ends[0], true);
    ends[1] = set_flags(ends[1], true);
    if (ends[0] >= 0 && ends[1] >= 0)
        return 0;
    cby_close(&ends[0]);
    cby_close(&ends[1]);
    return -1;
}

#endif
