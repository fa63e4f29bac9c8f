/* flock(2) on a file that the caller names, one try at a time. Its content is never touched. */
#ifndef CBY_SYNC_LOCKFILE_H
#define CBY_SYNC_LOCKFILE_H

#include "base/error.h"
#include "os/stat.h"

struct cby_lockfile {
    const char *path; /* borrowed */
    bool shared;
    int fd;
    struct cby_stat status; /* of the file that was last tried */
};

/* Besides 0 for success and a negative errno. */
#define CBY_LOCKFILE_TAKEN 1

/* Locks the file that path leads to. With may_sleep it waits in the kernel, and is never TAKEN. */
int cby_lockfile_try(struct cby_lockfile *file, bool may_sleep, cubby_error **error);

/* 0, or -ESTALE if path no longer leads to the file that is held. */
int cby_lockfile_check(const struct cby_lockfile *file, cubby_error **error);

/* Closes the file, whatever it returns. */
int cby_lockfile_release(struct cby_lockfile *file, cubby_error **error);

#endif
