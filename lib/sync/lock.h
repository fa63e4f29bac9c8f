/* A held lock, for the parts that are built on one. */
#ifndef CBY_SYNC_LOCK_H
#define CBY_SYNC_LOCK_H

#include "sync/lockdir.h"
#include "sync/lockfile.h"

struct cubby_lock {
    cubby_root *root; /* NULL for a lock on a file */
    struct cby_reporter reporter;
    union {
        struct cby_lockdir lockdir;
        struct cby_lockfile file;
    };
    struct cby_lockdir *slot; /* held beside lockdir, or NULL */
    /* These are set once a command is to inherit the lock. See lock_inherit.h. */
    int64_t token;
    char *assignment;
    int inherited_root, inherited_announcement;
    char path[]; /* of the file */
};

/* Moves a lockdir that has been taken into a new handle. On failure it is released. */
int cby_lock_new(cubby_root *root, struct cby_lockdir *lockdir, cubby_lock **lock,
                 cubby_error **error);

/* Moves a slot that has been taken into lock. On failure both are released. */
int cby_lock_add_slot(cubby_lock **lock, struct cby_lockdir *slot, cubby_error **error);

/* cby_lock_new for a file. */
int cby_lock_new_file(const struct cby_reporter *reporter, struct cby_lockfile *file,
                      cubby_lock **lock, cubby_error **error);

/* One try at the exclusive lock called entry. Positive if someone else has it. */
int cby_lock_try(cubby_root *root, const char *entry, cubby_lock **lock, cubby_error **error);

/* Gives up the lock, and frees the handle. */
int cby_lock_end(cubby_lock **lock, cby_release_fn *release, cubby_error **error);

/* Gives up a lock that was never used, if it is not NULL. */
void cby_lock_drop(cubby_lock *lock, cubby_error **error);

/* cby_lock_end, returning as a public call does. */
int cby_lock_end_public(cubby_lock **lock, cby_release_fn *release, cubby_error **error);

#endif
