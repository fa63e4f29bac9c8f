/* New sockets and pipes, close-on-exec. macOS takes two steps to make them so. */
#ifndef CBY_OS_CLOEXEC_H
#define CBY_OS_CLOEXEC_H

#include "os/system.h"

/* A non-blocking Unix stream socket. */
int cby_unix_socket(void);

/* Gives a blocking socket. */
int cby_unix_accept(int listener);

int cby_pipe(int ends[2]);

#endif
