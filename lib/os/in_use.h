/*
 * Whether a live process has a root or a scratch directory open. Its user holds a flock on it, and
 * the test takes none where it can avoid that: testers would see each other. Nothing goes on disk.
 */
#ifndef CBY_OS_IN_USE_H
#define CBY_OS_IN_USE_H

#include "os/system.h"

/* fd already has the flock. */
int cby_in_use_set(int fd);

/* 1 or 0. fd must be a descriptor of the caller's own, with no lock. root is as for cby_flock_in.
 */
int cby_in_use_test(int root, int fd);

/* Whether cby_in_use_is_shared can tell. */
#define CBY_SEES_SHARED_FLOCK CBY_BSD
/* 1 if the flock is shared, as an open root's is and a cleaner's is not. Otherwise 0. */
int cby_in_use_is_shared(int fd);

#endif
