/*
 * Unix sockets. Linux already agrees that connecting to a live socket of another type is
 * EPROTOTYPE, however full its queue is. XNU: unp_connect. FreeBSD: unp_connectat.
 */
#include "bsd-rules/rules.h"

#include <fcntl.h>
#include <sys/socket.h>

/* A longer queue is cut to this. XNU: solisten. FreeBSD: solisten_proto. */
#define LONGEST_QUEUE 128

WRAP(int, listen, (int fd, int backlog))
{
    return linux_listen(fd, backlog < 0 || backlog > LONGEST_QUEUE ? LONGEST_QUEUE : backlog);
}

/*
 * A full queue refuses at once, just as a dead socket does.
 * XNU: unp_connect, sonewconn_internal. FreeBSD: unp_connectat, sonewconn.
 */
WRAP(int, connect, (int fd, const struct sockaddr *address, socklen_t size))
{
    int flags = linux_fcntl64(fd, F_GETFL);

    if (flags < 0 || address->sa_family != AF_UNIX)
        return linux_connect(fd, address, size);
    (void)linux_fcntl64(fd, F_SETFL, flags | O_NONBLOCK);

    int result = linux_connect(fd, address, size), code = errno;

    (void)linux_fcntl64(fd, F_SETFL, flags);
    return result == 0 ? 0 : fail(code == EAGAIN ? ECONNREFUSED : code);
}

/* The new socket takes the listener's O_NONBLOCK. XNU: accept_nocancel. FreeBSD: kern_accept4. */
WRAP(int, accept, (int fd, struct sockaddr *address, socklen_t *size))
{
    int flags = linux_fcntl64(fd, F_GETFL);

    return flags < 0 ? -1 : accept4(fd, address, size, flags & O_NONBLOCK ? SOCK_NONBLOCK : 0);
}

/* XNU does not tell whether a socket listens: sogetoptlock. */
WRAP(int, getsockopt, (int fd, int level, int name, void *value, socklen_t *size))
{
    if (DARWIN && level == SOL_SOCKET && name == SO_ACCEPTCONN && type_at(fd, "") == S_IFSOCK)
        return fail(ENOPROTOOPT);
    return linux_getsockopt(fd, level, name, value, size);
}
