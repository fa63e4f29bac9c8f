/*
 * Reaching a socket by its directory's descriptor, for a path that no address holds. These give a
 * new non-blocking socket, or ENAMETOOLONG where the system has no such way.
 */
#ifndef CBY_OS_SOCKET_AT_H
#define CBY_OS_SOCKET_AT_H

#include "os/system.h"

int cby_unix_connect_at(int dir, const char *name);

/* name must be short. */
int cby_unix_bind_at(int dir, const char *name);

#endif
