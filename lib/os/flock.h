/* flock(2), or on Windows, LockFileEx. */
#ifndef CBY_OS_FLOCK_H
#define CBY_OS_FLOCK_H

#include "os/system.h"

enum cby_flock_mode {
    CBY_FLOCK_SHARED,
    CBY_FLOCK_EXCLUSIVE,
};

/* Whether a child that inherits the descriptor has the lock too, even after its taker has died. */
#define CBY_FLOCK_IS_INHERITED (!CBY_WINDOWS)

/* A lock that another descriptor is in the way of is EWOULDBLOCK. On Windows, a directory is
 * ENOTSUP. */
int cby_flock(int fd, enum cby_flock_mode mode);
/*
 * The same for an entry that only cubby locks. Windows can lock a directory through the root that
 * it is, or is in; for one that is in no root, root is -1.
 */
int cby_flock_in(int root, int fd, enum cby_flock_mode mode);
/* Sleeps until it has the lock. */
int cby_flock_blocking(int fd, enum cby_flock_mode mode);
int cby_flock_release(int fd);

#endif
