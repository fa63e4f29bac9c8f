/* Whom to wait for when a lock is taken, and the gate that keeps writers from starving. */
#include "sync/lock_wait.h"

#include "os/byte_lock.h"
#include "root/domain.h"
#include "sync/busy.h"
#include "sync/lock_inherit.h"

static struct cby_lockdir *gate_of(cubby_wait *wait)
{
    return &((struct cby_lock_wait *)cby_wait_state(wait))->gate;
}

/* Such a holder's death cannot be seen, so the wait might never end. Hence the warning. */
int cby_lock_wait_elsewhere(cubby_wait *wait, const char *entry, cubby_error **error)
{
    if (!wait->has_warned && wait->timeout_ms != 0 &&
        cby_warn(&wait->root->reporter, error, CUBBY_REASON_SPLIT, wait->root->path,
                 "%s: " CBY_ELSEWHERE_ADVICE, entry) < 0)
        return cby_error_result(error);
    wait->has_warned = true;
    return cby_wait_backoff(wait, CBY_ELSEWHERE_ADVICE);
}

/* Waits for the exclusive holder, given what a try returned. 0 if there is no live one. */
static int wait_for_writer(cubby_wait *wait, const struct cby_lockdir *lockdir, int outcome,
                           const char *busy_reason, cubby_error **error)
{
    int fd = -1;

    if (outcome == CBY_LOCKDIR_ELSEWHERE)
        return cby_lock_wait_elsewhere(wait, lockdir->entry, error);
    /* In a lock domain, a lock looks like a script's for a moment as it is made. */
    if (outcome == CBY_LOCKDIR_SCRIPT && cby_root_has_domain(wait->root))
        return cby_wait_transient(wait, CBY_SCRIPT_ADVICE);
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
    int result = wait_for_writer(wait, gate_of(wait), outcome, busy_reason, error);

    cby_lockdir_close(gate_of(wait));
    return result != 0 ? result : cby_wait_transient(wait, busy_reason);
}

static void init_gate(cubby_wait *wait, const char *entry)
{
    char gate[CBY_ENTRY_SIZE];

    cby_name_sibling(gate, entry, CBY_SUFFIX_GATE);
    cby_lockdir_init(gate_of(wait), wait->root, gate, false);
}

/*
 * 1, with the gate closed, if its holder has a place in the queue. It was our turn all the same, so
 * that writer came later or has been stopped, and the gate is only for release 0.1 to respect.
 */
static int is_gate_queued(cubby_wait *wait, int outcome, cubby_error **error)
{
    struct cby_lockdir *gate = gate_of(wait);
    int queued = outcome == CBY_LOCKDIR_TAKEN ? cby_byte_lock_test(gate->dir, CBY_BYTE_IN_USE) : 0;

    if (queued != 0)
        cby_lockdir_close(gate);
    return queued < 0 ? cby_root_fail_errno(wait->root, gate->entry, "examine the gate", error)
                      : queued;
}

/* A new reader stays out while a writer holds the gate, and removes the gate of a dead writer. */
static int pass_gate(cubby_wait *wait, const char *entry, cubby_error **error)
{
    init_gate(wait, entry);

    int outcome = cby_lockdir_lock_existing(gate_of(wait), error);

    if (outcome == 0)
        return cby_lockdir_remove(gate_of(wait), error);
    if (outcome < 0 || outcome == CBY_LOCKDIR_ABSENT)
        return outcome < 0 ? outcome : 0;

    int queued = is_gate_queued(wait, outcome, error);

    if (queued != 0)
        return queued < 0 ? queued : 0;
    return wait_for_gate(wait, outcome, CBY_BY_GATE, error);
}

static int take_gate(cubby_wait *wait, const char *entry, cubby_error **error)
{
    struct cby_lockdir *gate = gate_of(wait);

    init_gate(wait, entry);

    int outcome = cby_lockdir_try(gate, error);
    int queued = outcome < 0 ? outcome : is_gate_queued(wait, outcome, error);

    if (queued != 0)
        return queued < 0 ? queued : cby_wait_backoff(wait, CBY_BY_READERS);
    if (outcome > 0)
        return wait_for_gate(wait, outcome, CBY_BY_READERS, error);
    if (cby_byte_lock_set(gate->dir, CBY_BYTE_IN_USE, &gate->in_use_fifo) < 0)
        return cby_root_fail_errno(wait->root, gate->entry, "tag the gate", error);
    wait->backoff = 0;
    return cby_wait_backoff(wait, CBY_BY_READERS);
}

/* Only the writer that holds the gate polls the readers' FIFO; other writers wait for the gate. */
static int wait_for_readers(cubby_wait *wait, const struct cby_lockdir *lockdir,
                            cubby_error **error)
{
    bool has_gate = gate_of(wait)->fifo >= 0;
    int fd = -1;
    int state =
        cby_lockdir_holder_state(lockdir, CBY_SHARED, has_gate, has_gate ? &fd : NULL, error);

    if (state < 0)
        return state;
    if (fd >= 0)
        return cby_wait_on(wait, fd, CBY_BY_READERS);
    if (has_gate || state == CBY_HOLDER_ABSENT || state == CBY_HOLDER_DEAD)
        return cby_wait_transient(wait, has_gate ? CBY_BY_READERS : CBY_BY_WRITER);
    /* A writer joins the queue first, since readers who pass its gate look for it there. */
    if (cby_wait_is_late(wait) || !((struct cby_lock_wait *)cby_wait_state(wait))->is_queued)
        return cby_wait_backoff(wait, CBY_BY_READERS);
    return take_gate(wait, lockdir->entry, error);
}

static int wait_for_holders(cubby_wait *wait, const struct cby_lockdir *lockdir, int outcome,
                            cubby_error **error)
{
    int result = wait_for_writer(wait, lockdir, outcome, CBY_BY_WRITER, error);

    if (result != 0)
        return result;
    return lockdir->shared ? cby_wait_transient(wait, CBY_BY_WRITER)
                           : wait_for_readers(wait, lockdir, error);
}

int cby_lock_wait_refuse_nesting(cubby_wait *wait, const char *entry, cubby_error **error)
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

int cby_lock_wait_try(cubby_wait *wait, const char *entry, bool shared, cubby_error **error)
{
    struct cby_lock_wait *state = cby_wait_state(wait);
    struct cby_lockdir lockdir;
    int result = 0;

    if (shared)
        result = pass_gate(wait, entry, error);
    if (result != 0)
        return result;
    cby_lockdir_init(&lockdir, wait->root, entry, shared);
    result = cby_lockdir_try(&lockdir, error);
    if (result == 0)
        return cby_lock_new(wait->root, &lockdir, &state->lock, error);
    if (result > 0)
        result = wait_for_holders(wait, &lockdir, result, error);
    cby_lockdir_close(&lockdir);
    return result;
}

int cby_lock_wait_attempt(cubby_wait *wait, const char *entry, bool shared, cubby_error **error)
{
    int result = cby_lock_wait_refuse_nesting(wait, entry, error);

    return result < 0 ? result : cby_lock_wait_try(wait, entry, shared, error);
}

void cby_lock_wait_init(cubby_wait *wait)
{
    cby_lockdir_init(gate_of(wait), wait->root, "", false);
}

void cby_lock_wait_stop(cubby_wait *wait, cubby_error **error)
{
    if (gate_of(wait)->fifo >= 0)
        (void)cby_lockdir_release(gate_of(wait), error);
}

void cby_lock_wait_drop(cubby_wait *wait, cubby_error **error)
{
    cby_lock_drop(cby_lock_wait_take(wait), error);
}

cubby_lock *cby_lock_wait_take(cubby_wait *wait)
{
    struct cby_lock_wait *state = cby_wait_state(wait);
    cubby_lock *lock = state->lock;

    state->lock = NULL;
    return lock;
}

void cby_lock_wait_name_holders(cubby_wait *wait, char text[static CBY_HOLDERS_TEXT_SIZE])
{
    cby_busy_name_holders(wait->root, wait->entry, text);
}

int cby_lock_wait_blocking(const struct cby_wait_ops *ops, cubby_root *root, const char *name,
                           uint64_t flags, int64_t timeout_ms, cubby_lock **lock,
                           cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (cby_require(&failure, lock) == 0) {
        (void)cby_wait_new(&wait, ops, root, name, flags, timeout_ms, &failure);
        *lock = cby_wait_run_for_lock(&wait, error == NULL, &failure);
    }
    return cby_root_return(root, failure, error);
}
