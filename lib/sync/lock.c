/* Locks: whom to wait for after a try has failed, and the gate that keeps writers from starving. */
#include "sync/lock.h"

#include "os/byte_lock.h"
#include "os/fd.h"
#include "sync/lock_inherit.h"

#include <fcntl.h>
#include <stdlib.h>

#define BY_WRITER "another holder has it"
#define BY_READERS "readers share it"
#define BY_GATE "a writer is waiting for it"

/* Waits for the exclusive holder, given what a try returned. 0 if none is to be seen. */
static int wait_for_writer(cubby_wait *wait, const struct cby_claim *claim, int outcome,
                           const char *obstacle, cubby_error **error)
{
    int fd = -1;

    if (outcome == CBY_CLAIM_SCRIPT)
        return cby_wait_nap(wait, CBY_SCRIPT_ADVICE);

    int pulse = cby_claim_pulse(claim, CBY_HELD, false, &fd, error);

    if (pulse < 0)
        return pulse;
    return pulse == CBY_PULSE_LIVE ? cby_wait_on(wait, fd, obstacle) : 0;
}

static int wait_for_gate(cubby_wait *wait, int outcome, const char *obstacle, cubby_error **error)
{
    int result = wait_for_writer(wait, &wait->gate, outcome, obstacle, error);

    cby_claim_close(&wait->gate);
    return result != 0 ? result : cby_wait_settle(wait, obstacle);
}

static void name_gate(cubby_wait *wait, const char *entry)
{
    char gate[CBY_ENTRY_SIZE];

    cby_name_sibling(gate, entry, ".gate");
    cby_claim_init(&wait->gate, wait->root, gate, false);
}

/* A new reader stays out while a writer holds the gate, and clears away that of a dead one. */
static int pass_gate(cubby_wait *wait, const char *entry, cubby_error **error)
{
    name_gate(wait, entry);

    int outcome = cby_claim_seize(&wait->gate, error);

    if (outcome == 0)
        return cby_claim_discard(&wait->gate, error);
    if (outcome < 0 || outcome == CBY_CLAIM_ABSENT)
        return outcome < 0 ? outcome : 0;
    return wait_for_gate(wait, outcome, BY_GATE, error);
}

/* Only the writer that holds the gate listens to the readers; other writers wait for the gate. */
static int wait_for_readers(cubby_wait *wait, const struct cby_claim *claim, cubby_error **error)
{
    bool has_gate = wait->gate.fifo >= 0;
    int fd = -1;
    int pulse = cby_claim_pulse(claim, CBY_SHARED, has_gate, has_gate ? &fd : NULL, error);

    if (pulse < 0)
        return pulse;
    if (fd >= 0)
        return cby_wait_on(wait, fd, BY_READERS);
    if (has_gate || pulse == CBY_PULSE_ABSENT || pulse == CBY_PULSE_DEAD)
        return cby_wait_settle(wait, has_gate ? BY_READERS : BY_WRITER);
    if (cby_wait_is_late(wait))
        return cby_wait_nap(wait, BY_READERS);
    name_gate(wait, claim->entry);

    int outcome = cby_claim_try(&wait->gate, error);

    if (outcome > 0)
        return wait_for_gate(wait, outcome, BY_READERS, error);
    wait->backoff = 0;
    return outcome < 0 ? outcome : cby_wait_nap(wait, BY_READERS);
}

static int wait_for_holders(cubby_wait *wait, const struct cby_claim *claim, int outcome,
                            cubby_error **error)
{
    int result = wait_for_writer(wait, claim, outcome, BY_WRITER, error);

    if (result != 0)
        return result;
    return claim->shared ? cby_wait_settle(wait, BY_WRITER) : wait_for_readers(wait, claim, error);
}

static int refuse_nesting(cubby_wait *wait, const char *entry, cubby_error **error)
{
    /* A single try cannot deadlock, and "busy" is its true answer. */
    int nested = wait->attempts == 0 && wait->timeout_ms != 0
                     ? cby_bequest_find(wait->root, entry, error)
                     : 0;

    if (nested <= 0)
        return nested;
    return cby_fail_at(error, EDEADLK, CUBBY_REASON_NESTED, wait->root->path, entry,
                       "a command that this process runs under already holds the lock, and locks "
                       "are not re-entrant; a nested wait would deadlock");
}

/* Moves a claim that has succeeded into wait->lock. */
static int hand_out(cubby_wait *wait, struct cby_claim *claim, cubby_error **error)
{
    wait->lock = malloc(sizeof(*wait->lock));
    if (wait->lock == NULL) {
        (void)cby_fail_memory(error);
        return cby_claim_decline(claim, error);
    }
    *wait->lock =
        (cubby_lock){.root = cby_root_keep(wait->root), .claim = *claim, .inherited_root = -1};
    return 0;
}

int cby_lock_try(cubby_wait *wait, const char *entry, cubby_error **error)
{
    struct cby_claim claim;

    cby_claim_init(&claim, wait->root, entry, false);

    int result = cby_claim_try(&claim, error);

    if (result == 0)
        return hand_out(wait, &claim, error);
    cby_claim_close(&claim);
    return result < 0 ? result : CBY_PENDING;
}

int cby_lock_attempt(cubby_wait *wait, const char *entry, bool shared, cubby_error **error)
{
    struct cby_claim claim;
    int result = refuse_nesting(wait, entry, error);

    if (result == 0 && shared)
        result = pass_gate(wait, entry, error);
    if (result != 0)
        return result;
    cby_claim_init(&claim, wait->root, entry, shared);
    result = cby_claim_try(&claim, error);
    if (result == 0)
        return hand_out(wait, &claim, error);
    if (result > 0)
        result = wait_for_holders(wait, &claim, result, error);
    cby_claim_close(&claim);
    return result;
}

int cby_lock_end(cubby_lock **lock, cby_leave_fn *leave, cubby_error **error)
{
    cubby_lock *held = *lock;

    *lock = NULL;
    if (held->tag != 0 && cby_tag_clear(held->claim.dir, held->tag) < 0)
        (void)cby_root_fault(held->root, held->claim.entry, "untag the lock", error);
    (void)leave(&held->claim, error);
    cby_close(&held->inherited_root);
    cubby_root_close(&held->root);
    free(held->assignment);
    free(held);
    return *error != NULL ? cby_recorded(error) : 0;
}

int cby_lock_finish(cubby_lock **lock, cby_leave_fn *leave, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (lock == NULL || *lock == NULL)
        return 0;

    struct cby_reporter reporter = (*lock)->root->reporter;

    (void)cby_lock_end(lock, leave, &failure);
    return cby_deliver(&reporter, failure, error);
}

int cby_lock_await(const struct cby_quest *quest, cubby_root *root, const char *name,
                   uint64_t flags, int64_t timeout_ms, cubby_lock **lock, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait wait;

    if (cby_require(&failure, lock) == 0) {
        if (cby_wait_init(&wait, quest, root, name, flags, timeout_ms, &failure) == 0)
            (void)cby_wait_run(&wait, &failure);
        *lock = cubby_wait_take_lock(&wait);
        cby_wait_end(&wait, &failure);
    }
    return cby_root_deliver(root, failure, error);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    return cby_lock_attempt(wait, wait->entry, (wait->flags & CUBBY_LOCK_SHARED) != 0, error);
}

static const struct cby_quest quest = {".lock", CUBBY_LOCK_SHARED, attempt};

int cubby_lock_acquire(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                       cubby_lock **lock, cubby_error **error)
{
    return cby_lock_await(&quest, root, name, flags, timeout_ms, lock, error);
}

int cubby_wait_for_lock(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                        cubby_wait **wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &quest, root, name, flags, timeout_ms, &failure);
    return cby_root_deliver(root, failure, error);
}

bool cubby_lock_owner_died(const cubby_lock *lock)
{
    return lock != NULL && lock->claim.owner_died;
}

int cubby_lock_check(const cubby_lock *lock, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, lock) < 0)
        return cby_deliver(NULL, failure, error);
    (void)cby_claim_check(&lock->claim, &failure);
    return cby_root_deliver(lock->root, failure, error);
}

int cubby_lock_release(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_finish(lock, cby_claim_release, error);
}

int cubby_lock_abandon(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_finish(lock, cby_claim_abandon, error);
}
