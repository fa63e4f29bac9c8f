/* flock(2). */
#ifndef CBY_OS_FLOCK_H
#define CBY_OS_FLOCK_H

#include "os/system.h"

enum cby_flock_mode {
    CBY_FLOCK_SHARED,
    CBY_FLOCK_EXCLUSIVE,
};

/* A lock that another descriptor is in the way of is EWOULDBLOCK. */
int cby_flock(int fd, enum cby_flock_mode mode);
/* Sleeps until it has the lock. */
int cby_flock_blocking(int fd, enum cby_flock_mode mode);
int cby_flock_release(int fd);

#endif
