/* Waiting for a lock, for each kind of wait that takes one. */
#ifndef CBY_SYNC_LOCK_WAIT_H
#define CBY_SYNC_LOCK_WAIT_H

#include "sync/lock.h"
#include "sync/wait.h"

#define CBY_BY_WRITER "another holder has it"
#define CBY_BY_READERS "readers share it"
#define CBY_BY_GATE "a writer is waiting for it"

/* The state of such a wait is this, or starts with it. */
struct cby_lock_wait {
    struct cby_lockdir gate; /* held while a writer waits for readers */
    bool is_queued;          /* see queue_wait.h */
    cubby_lock *lock;        /* the result */
};

/* An attempt at the lock called entry. */
int cby_lock_wait_attempt(cubby_wait *wait, const char *entry, bool shared, cubby_error **error);

/* Its two halves. The first is -EDEADLK if this process runs under the lock's holder. */
int cby_lock_wait_refuse_nesting(cubby_wait *wait, const char *entry, cubby_error **error);
int cby_lock_wait_try(cubby_wait *wait, const char *entry, bool shared, cubby_error **error);

/* Waits for a lock that a try found CBY_LOCKDIR_ELSEWHERE. Any kind of wait may call this. */
int cby_lock_wait_elsewhere(cubby_wait *wait, const char *entry, cubby_error **error);

/* The other members of a cby_wait_ops. */
void cby_lock_wait_init(cubby_wait *wait);
void cby_lock_wait_stop(cubby_wait *wait, cubby_error **error);
void cby_lock_wait_drop(cubby_wait *wait, cubby_error **error);
cubby_lock *cby_lock_wait_take(cubby_wait *wait);
void cby_lock_wait_name_holders(cubby_wait *wait, char text[static CBY_HOLDERS_TEXT_SIZE]);

/* cubby_lock_acquire for any kind of wait whose result is a lock. */
int cby_lock_wait_blocking(const struct cby_wait_ops *ops, cubby_root *root, const char *name,
                           uint64_t flags, int64_t timeout_ms, cubby_lock **lock,
                           cubby_error **error);

#endif
