/* Binding and connecting Unix stream sockets by their paths. */
#ifndef CBY_OS_SOCKET_H
#define CBY_OS_SOCKET_H

#include "os/system.h"

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

/* The longest path that an address holds. */
#define CBY_SOCKET_PATH_MAX (sizeof(((struct sockaddr_un *)0)->sun_path) - 1)

/*
 * Both give a new non-blocking socket. A path that does not fit is ENAMETOOLONG. On every system, a
 * full queue is EAGAIN, so ECONNREFUSED means that nobody listens.
 */
int cby_unix_bind(const char *path);
int cby_unix_connect(const char *path);
/* The same for a socket that exists. It neither allocates nor takes a lock. */
int cby_unix_attach(int fd, const char *path, bool as_server);

int cby_unix_listen(int fd);
/* Whether fd listens, as far as the system tells. */
bool cby_unix_listens(int fd);

/* For a listener whose name is gone: on return, no connect is still on its way into the queue. */
void cby_unix_stop_listening(int fd);

/* The effective uid of the process at the other end. */
int cby_unix_peer(int fd, uid_t *uid);

#endif
