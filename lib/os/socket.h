/* Unix stream sockets and pipes, close-on-exec. These return as system calls do: -1, with errno. */
#ifndef CBY_OS_SOCKET_H
#define CBY_OS_SOCKET_H

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

/* The longest path that an address holds. */
#define CBY_SOCKET_PATH_MAX (sizeof(((struct sockaddr_un *)0)->sun_path) - 1)

/* Both give a new non-blocking socket. A path that does not fit is ENAMETOOLONG. */
int cby_unix_bind(const char *path);
int cby_unix_connect(const char *path);

/* Gives a blocking socket. */
int cby_unix_accept(int listener);

/* Whether fd listens, as far as the system tells. */
bool cby_unix_listens(int fd);

int cby_set_blocking(int fd, bool blocking);
int cby_pipe(int ends[2]);

#endif
