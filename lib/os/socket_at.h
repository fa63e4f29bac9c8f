/*
 * Reaching a socket by its directory's descriptor, for a path that no address holds. These give a
 * new non-blocking socket, or ENAMETOOLONG where the system has no such way.
 */
#ifndef CBY_OS_SOCKET_AT_H
#define CBY_OS_SOCKET_AT_H

#include "os/system.h"

/* Whether cby_unix_connect_at takes even a name that alone is too long for an address. */
#define CBY_CONNECTS_TO_ANY_NAME CBY_LINUX

int cby_unix_connect_at(int dir, const char *name);

/* A name that is too long is ENAMETOOLONG on every system. */
int cby_unix_bind_at(int dir, const char *name);

#endif
