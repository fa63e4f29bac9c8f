/* A held lock, for the parts that are built on one. */
#ifndef CBY_SYNC_LOCK_H
#define CBY_SYNC_LOCK_H

#include "sync/lockdir.h"

struct cubby_lock {
    cubby_root *root;
    struct cby_lockdir lockdir;
    /* These are set once a command is to inherit the lock. See lock_inherit.h. */
    int64_t token;
    char *assignment;
    int inherited_root;
};

/* Moves a lockdir that has been taken into a new handle. On failure it is released. */
int cby_lock_new(cubby_root *root, struct cby_lockdir *lockdir, cubby_lock **lock,
                 cubby_error **error);

/* One try at the exclusive lock called entry. Positive if someone else has it. */
int cby_lock_try(cubby_root *root, const char *entry, cubby_lock **lock, cubby_error **error);

/* cby_lockdir_release, or another way to give the lockdir up. */
typedef int cby_release_fn(struct cby_lockdir *lockdir, cubby_error **error);

/* Gives up the lock, and frees the handle. */
int cby_lock_end(cubby_lock **lock, cby_release_fn *release, cubby_error **error);

/* The same, returning as a public call does. */
int cby_lock_end_public(cubby_lock **lock, cby_release_fn *release, cubby_error **error);

#endif
