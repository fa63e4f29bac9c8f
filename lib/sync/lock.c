/* Locks: whom to wait for after a try has failed, and the gate that keeps writers from starving. */
#include "sync/lock.h"

#include "os/byte_lock.h"
#include "os/fd.h"
#include "sync/lock_inherit.h"

#include <stdlib.h>

#define BY_WRITER "another holder has it"
#define BY_READERS "readers share it"
#define BY_GATE "a writer is waiting for it"

/* Waits for the exclusive holder, given what a try returned. 0 if none is to be seen. */
static int wait_for_writer(cubby_wait *wait, const struct cby_lockdir *lockdir, int outcome,
                           const char *busy_reason, cubby_error **error)
{
    int fd = -1;

    if (outcome == CBY_LOCKDIR_SCRIPT)
        return cby_wait_backoff(wait, CBY_SCRIPT_ADVICE);

    int state = cby_lockdir_holder_state(lockdir, CBY_HELD, false, &fd, error);

    if (state < 0)
        return state;
    return state == CBY_HOLDER_LIVE ? cby_wait_on(wait, fd, busy_reason) : 0;
}

static int wait_for_gate(cubby_wait *wait, int outcome, const char *busy_reason,
                         cubby_error **error)
{
    int result = wait_for_writer(wait, &wait->gate, outcome, busy_reason, error);

    cby_lockdir_close(&wait->gate);
    return result != 0 ? result : cby_wait_transient(wait, busy_reason);
}

static void name_gate(cubby_wait *wait, const char *entry)
{
    char gate[CBY_ENTRY_SIZE];

    cby_name_sibling(gate, entry, CBY_SUFFIX_GATE);
    cby_lockdir_init(&wait->gate, wait->root, gate, false);
}

/* A new reader stays out while a writer holds the gate, and clears away that of a dead one. */
static int pass_gate(cubby_wait *wait, const char *entry, cubby_error **error)
{
    name_gate(wait, entry);

    int outcome = cby_lockdir_lock_existing(&wait->gate, error);

    if (outcome == 0)
        return cby_lockdir_remove(&wait->gate, error);
    if (outcome < 0 || outcome == CBY_LOCKDIR_ABSENT)
        return outcome < 0 ? outcome : 0;
    return wait_for_gate(wait, outcome, BY_GATE, error);
}

/* Only the writer that holds the gate listens to the readers; other writers wait for the gate. */
static int wait_for_readers(cubby_wait *wait, const struct cby_lockdir *lockdir,
                            cubby_error **error)
{
    bool has_gate = wait->gate.fifo >= 0;
    int fd = -1;
    int state =
        cby_lockdir_holder_state(lockdir, CBY_SHARED, has_gate, has_gate ? &fd : NULL, error);

    if (state < 0)
        return state;
    if (fd >= 0)
        return cby_wait_on(wait, fd, BY_READERS);
    if (has_gate || state == CBY_HOLDER_ABSENT || state == CBY_HOLDER_DEAD)
        return cby_wait_transient(wait, has_gate ? BY_READERS : BY_WRITER);
    if (cby_wait_is_late(wait))
        return cby_wait_backoff(wait, BY_READERS);
    name_gate(wait, lockdir->entry);

    int outcome = cby_lockdir_try(&wait->gate, error);

    if (outcome > 0)
        return wait_for_gate(wait, outcome, BY_READERS, error);
    wait->backoff = 0;
    return outcome < 0 ? outcome : cby_wait_backoff(wait, BY_READERS);
}

static int wait_for_holders(cubby_wait *wait, const struct cby_lockdir *lockdir, int outcome,
                            cubby_error **error)
{
    int result = wait_for_writer(wait, lockdir, outcome, BY_WRITER, error);

    if (result != 0)
        return result;
    return lockdir->shared ? cby_wait_transient(wait, BY_WRITER)
                           : wait_for_readers(wait, lockdir, error);
}

static int refuse_nesting(cubby_wait *wait, const char *entry, cubby_error **error)
{
    /* A single try cannot deadlock, and "busy" is its true answer. */
    int nested = wait->attempts == 0 && wait->timeout_ms != 0
                     ? cby_lock_is_inherited(wait->root, entry, error)
                     : 0;

    if (nested <= 0)
        return nested;
    return cby_fail_at(error, EDEADLK, CUBBY_REASON_NESTED, wait->root->path, entry,
                       "a command that this process runs under already holds the lock, and locks "
                       "are not re-entrant; a nested wait would deadlock");
}

/* Moves a claim that has succeeded into wait->lock. */
static int hand_out(cubby_wait *wait, struct cby_lockdir *lockdir, cubby_error **error)
{
    wait->lock = malloc(sizeof(*wait->lock));
    if (wait->lock == NULL) {
        (void)cby_fail_memory(error);
        return cby_lockdir_release_unused(lockdir, error);
    }
    *wait->lock =
        (cubby_lock){.root = cby_root_ref(wait->root), .lockdir = *lockdir, .inherited_root = -1};
    return 0;
}

int cby_lock_try(cubby_wait *wait, const char *entry, cubby_error **error)
{
    struct cby_lockdir lockdir;

    cby_lockdir_init(&lockdir, wait->root, entry, false);

    int result = cby_lockdir_try(&lockdir, error);

    if (result == 0)
        return hand_out(wait, &lockdir, error);
    cby_lockdir_close(&lockdir);
    return result < 0 ? result : CBY_PENDING;
}

int cby_lock_attempt(cubby_wait *wait, const char *entry, bool shared, cubby_error **error)
{
    struct cby_lockdir lockdir;
    int result = refuse_nesting(wait, entry, error);

    if (result == 0 && shared)
        result = pass_gate(wait, entry, error);
    if (result != 0)
        return result;
    cby_lockdir_init(&lockdir, wait->root, entry, shared);
    result = cby_lockdir_try(&lockdir, error);
    if (result == 0)
        return hand_out(wait, &lockdir, error);
    if (result > 0)
        result = wait_for_holders(wait, &lockdir, result, error);
    cby_lockdir_close(&lockdir);
    return result;
}

int cby_lock_end(cubby_lock **lock, cby_leave_fn *leave, cubby_error **error)
{
    cubby_lock *held = *lock;

    *lock = NULL;
    if (held->token != 0 && cby_byte_lock_clear(held->lockdir.dir, held->token) < 0)
        (void)cby_root_fail_errno(held->root, held->lockdir.entry, "untag the lock", error);
    (void)leave(&held->lockdir, error);
    cby_close(&held->inherited_root);
    cubby_root_close(&held->root);
    free(held->assignment);
    free(held);
    return *error != NULL ? cby_error_result(error) : 0;
}

int cby_lock_finish(cubby_lock **lock, cby_leave_fn *leave, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (lock == NULL || *lock == NULL)
        return 0;

    struct cby_reporter reporter = (*lock)->root->reporter;

    (void)cby_lock_end(lock, leave, &failure);
    return cby_api_return(&reporter, failure, error);
}

int cby_lock_await(const struct cby_wait_ops *ops, cubby_root *root, const char *name,
                   uint64_t flags, int64_t timeout_ms, cubby_lock **lock, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait wait;

    if (cby_require(&failure, lock) == 0) {
        if (cby_wait_init(&wait, ops, root, name, flags, timeout_ms, &failure) == 0)
            (void)cby_wait_run(&wait, &failure);
        *lock = cubby_wait_take_lock(&wait);
        cby_wait_end(&wait, &failure);
    }
    return cby_root_return(root, failure, error);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    return cby_lock_attempt(wait, wait->entry, (wait->flags & CUBBY_LOCK_SHARED) != 0, error);
}

static const struct cby_wait_ops ops = {CBY_SUFFIX_LOCK, CUBBY_LOCK_SHARED, attempt};

int cubby_lock_acquire(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                       cubby_lock **lock, cubby_error **error)
{
    return cby_lock_await(&ops, root, name, flags, timeout_ms, lock, error);
}

int cubby_wait_for_lock(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                        cubby_wait **wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &ops, root, name, flags, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}

bool cubby_lock_owner_died(const cubby_lock *lock)
{
    return lock != NULL && lock->lockdir.owner_died;
}

int cubby_lock_check(const cubby_lock *lock, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, lock) < 0)
        return cby_api_return(NULL, failure, error);
    (void)cby_lockdir_check(&lock->lockdir, &failure);
    return cby_root_return(lock->root, failure, error);
}

int cubby_lock_release(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_finish(lock, cby_lockdir_release, error);
}

int cubby_lock_abandon(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_finish(lock, cby_lockdir_abandon, error);
}
