/* Whether an open directory has been removed. Reading one gives no error, only no names. */
#ifndef CBY_OS_REMOVED_H
#define CBY_OS_REMOVED_H

#include "os/system.h"

/* 1 or 0. Some volumes can tell only if fd is open for reading, and has been read to its end. */
int cby_is_removed(int fd);

#endif
