/* Unix stream sockets. */
#include "os/socket.h"

#include "os/bsd.h"
#include "os/clock.h"
#include "os/cloexec.h"
#include "os/fd.h"

/*
 * macOS and FreeBSD refuse a client of a full queue just as they refuse one of a dead socket. But
 * they compare types first, so a datagram socket gets EPROTOTYPE from a live server.
 */
static int explain_refusal(const struct sockaddr *address, socklen_t size)
{
    int probe = CBY_RETRY(socket(AF_UNIX, SOCK_DGRAM, 0));

    if (probe < 0)
        return -1;
    if (CBY_RETRY(connect(probe, address, size)) == 0)
        errno = EPROTOTYPE;
    else if (errno == EPROTOTYPE)
        errno = EAGAIN;
    cby_close(&probe);
    return -1;
}

int cby_unix_attach(int fd, const char *path, bool as_server)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *generic = (const struct sockaddr *)&address;

    if (strlcpy(address.sun_path, path, sizeof(address.sun_path)) > CBY_SOCKET_PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    if (as_server)
        return CBY_RETRY(bind(fd, generic, sizeof(address)));
    if (CBY_RETRY(connect(fd, generic, sizeof(address))) == 0)
        return 0;
    return CBY_BSD && errno == ECONNREFUSED ? explain_refusal(generic, sizeof(address)) : -1;
}

static int bind_or_connect(const char *path, bool as_server)
{
    int fd = cby_unix_socket();

    if (fd >= 0 && cby_unix_attach(fd, path, as_server) < 0)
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

#if CBY_DARWIN
/* macOS does not tell whether a socket listens, so there any that has no peer counts. */
bool cby_unix_listens(int fd)
{
    struct sockaddr_un peer;
    socklen_t size = sizeof(peer);

    return getpeername(fd, (struct sockaddr *)&peer, &size) < 0 && errno == ENOTCONN;
}
#else
bool cby_unix_listens(int fd)
{
    int listens = 0;
    socklen_t size = sizeof(listens);

    if (getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) < 0)
        return errno == ENOPROTOOPT;
    return listens != 0;
}
#endif

/* Linux refuses connections after a shutdown and keeps the queue. Elsewhere only time helps. */
void cby_unix_stop_listening(int fd)
{
    if (!CBY_LINUX || shutdown(fd, SHUT_RD) < 0)
        (void)cby_sleep(-1, 20 * CBY_MILLISECOND);
}

int cby_unix_peer(int fd, uid_t *uid)
{
    gid_t group;

    return CBY_RETRY(getpeereid(fd, uid, &group));
}
