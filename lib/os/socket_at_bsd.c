/* On macOS and FreeBSD a socket is reached by its whole path alone. */
#include "os/socket_at.h"

#if CBY_BSD

int cby_unix_connect_at(int dir, const char *name)
{
    (void)dir, (void)name;
    errno = ENAMETOOLONG;
    return -1;
}

int cby_unix_bind_at(int dir, const char *name)
{
    return cby_unix_connect_at(dir, name);
}

#endif
