/* Socket addresses that lead through /proc. ENOENT from one means that there is no /proc. */
#include "os/socket_at.h"

#if CBY_LINUX

#include "os/bsd.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/proc.h"
#include "os/socket.h"

int cby_unix_connect_at(int dir, const char *name)
{
    int file = cby_open_at(dir, name, O_PATH | O_NOFOLLOW, 0);
    char path[CBY_FD_PATH_SIZE];

    if (file < 0)
        return -1;
    cby_fd_path(path, file);

    int fd = cby_unix_connect(path);

    if (fd < 0 && errno == ENOENT)
        errno = ENAMETOOLONG;
    cby_close(&file);
    return fd;
}

int cby_unix_bind_at(int dir, const char *name)
{
    /* One byte more than an address holds, so that a name that was cut short is refused. */
    char path[CBY_SOCKET_PATH_MAX + 2];

    cby_fd_path(path, dir);
    (void)strlcat(path, "/", sizeof(path));
    (void)strlcat(path, name, sizeof(path));

    int fd = cby_unix_bind(path);

    if (fd < 0 && errno == ENOENT)
        errno = ENAMETOOLONG;
    return fd;
}

#endif
