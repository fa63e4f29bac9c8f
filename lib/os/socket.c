/* Unix stream sockets. */
#include "os/socket.h"

#include "os/bsd.h"
#include "os/cloexec.h"
#include "os/fd.h"

static int bind_or_connect(const char *path, bool as_server)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *generic = (const struct sockaddr *)&address;

    if (strlcpy(address.sun_path, path, sizeof(address.sun_path)) > CBY_SOCKET_PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }

    int fd = cby_unix_socket();

    if (fd >= 0 && CBY_RETRY(as_server ? bind(fd, generic, sizeof(address))
                                       : connect(fd, generic, sizeof(address))) < 0)
        cby_close(&fd);
    return fd;
}

int cby_unix_bind(const char *path)
{
    return bind_or_connect(path, true);
}

int cby_unix_connect(const char *path)
{
    return bind_or_connect(path, false);
}

int cby_unix_listen(int fd)
{
    return CBY_RETRY(listen(fd, SOMAXCONN));
}

bool cby_unix_listens(int fd)
{
    int listens = 0;
    socklen_t size = sizeof(listens);

    if (getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) < 0)
        return errno == ENOPROTOOPT;
    return listens != 0;
}

int cby_unix_peer(int fd, uid_t *uid)
{
    gid_t group;

    return CBY_RETRY(getpeereid(fd, uid, &group));
}
