/* Files that have no name, so that a crash leaves nothing behind. ENOSYS where there are none. */
#ifndef CBY_OS_NAMELESS_H
#define CBY_OS_NAMELESS_H

#include "os/system.h"

#include <sys/types.h>

/* Opens a new one in dir, for reading and writing. With O_EXCL it can never get a name. */
int cby_open_nameless(int dir, int flags, mode_t mode);

/* Gives it a name that is free. */
int cby_link_nameless(int fd, int dir, const char *name);

#endif
