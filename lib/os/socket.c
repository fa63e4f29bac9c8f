/* Unix stream sockets and pipes. macOS cannot make them close-on-exec in one step. */
#include "os/socket.h"

#include "os/bsd.h"
#include "os/fd.h"

#include <fcntl.h>

int cby_set_blocking(int fd, bool blocking)
{
    int flags = CBY_RETRY(fcntl(fd, F_GETFL));

    if (flags < 0)
        return -1;
    return CBY_RETRY(fcntl(fd, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK));
}

#ifdef SOCK_CLOEXEC

static int new_socket(void)
{
    return CBY_RETRY(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

int cby_unix_accept(int listener)
{
    return CBY_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
}

int cby_pipe(int ends[2])
{
    return CBY_RETRY(pipe2(ends, O_CLOEXEC));
}

#else

static int prepared(int fd, bool blocking)
{
    if (fd >= 0 && (fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 || cby_set_blocking(fd, blocking) < 0))
        cby_close(&fd);
    return fd;
}

static int new_socket(void)
{
    return prepared(socket(AF_UNIX, SOCK_STREAM, 0), false);
}

int cby_unix_accept(int listener)
{
    return prepared(CBY_RETRY(accept(listener, NULL, NULL)), true);
}

int cby_pipe(int ends[2])
{
    if (pipe(ends) < 0)
        return -1;
    ends[0] = prepared(ends[0], true);
    ends[1] = prepared(ends[1], true);
    if (ends[0] >= 0 && ends[1] >= 0)
        return 0;
    cby_close(&ends[0]);
    cby_close(&ends[1]);
    return -1;
}

#endif

static int attach(const char *path, bool as_server)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *generic = (const struct sockaddr *)&address;

    if (strlcpy(address.sun_path, path, sizeof(address.sun_path)) > CBY_SOCKET_PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }

    int fd = new_socket();

    if (fd >= 0 && CBY_RETRY(as_server ? bind(fd, generic, sizeof(address))
                                       : connect(fd, generic, sizeof(address))) < 0)
        cby_close(&fd);
    return fd;
}

int cby_unix_bind(const char *path)
{
    return attach(path, true);
}

int cby_unix_connect(const char *path)
{
    return attach(path, false);
}

bool cby_unix_listens(int fd)
{
    int listens = 0;
    socklen_t size = sizeof(listens);

    if (getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) < 0)
        return errno == ENOPROTOOPT;
    return listens != 0;
}
