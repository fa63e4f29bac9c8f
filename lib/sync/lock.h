/* A held lock, for the parts that are built on one. */
#ifndef CBY_SYNC_LOCK_H
#define CBY_SYNC_LOCK_H

#include "sync/wait.h"

struct cubby_lock {
    cubby_root *root;
    struct cby_lockdir lockdir;
    /* Once bequeathed. */
    int64_t token;
    char *assignment;
    int inherited_root;
};

typedef int cby_leave_fn(struct cby_lockdir *lockdir, cubby_error **error);

/* An attempt at the lock called entry, which leaves it in wait->lock. */
int cby_lock_attempt(cubby_wait *wait, const char *entry, bool shared, cubby_error **error);

/* The same for an exclusive lock, but CBY_PENDING leaves it to the caller how to wait. */
int cby_lock_try(cubby_wait *wait, const char *entry, cubby_error **error);

/* Leaves the lock by way of a cby_lockdir function, and frees it. */
int cby_lock_end(cubby_lock **lock, cby_leave_fn *leave, cubby_error **error);

/* The same as a public call. */
int cby_lock_finish(cubby_lock **lock, cby_leave_fn *leave, cubby_error **error);

/* cubby_lock_acquire for any quest that ends in a lock. */
int cby_lock_await(const struct cby_wait_ops *ops, cubby_root *root, const char *name,
                   uint64_t flags, int64_t timeout_ms, cubby_lock **lock, cubby_error **error);

#endif
