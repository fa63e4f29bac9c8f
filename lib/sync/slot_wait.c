/*
 * Waiting for a slot. Its holder also shares NAME.lock as a reader, which keeps out exclusive
 * holders and scripts that know nothing of slots.
 */
#include "os/fd.h"
#include "sync/queue_wait.h"
#include "sync/slots.h"

#define ALL_TAKEN "every slot is taken"

struct slot_wait {
    struct cby_queue_wait queued;
    uint32_t count;
};

/* Empties the readers' FIFO. *fd, unless it is -1, will be readable after the next release. */
static int watch_releases(const cubby_wait *wait, int *fd, cubby_error **error)
{
    struct cby_lockdir lockdir;

    *fd = -1;
    cby_lockdir_init(&lockdir, wait->root, wait->entry, true);

    int result = cby_lockdir_open(&lockdir, error);

    if (result == 0 && (result = cby_lockdir_holder_state(&lockdir, CBY_SHARED, true, fd, error)) ==
                           CBY_HOLDER_RELEASED)
        result = cby_lockdir_holder_state(&lockdir, CBY_SHARED, true, fd, error);
    cby_lockdir_close(&lockdir);
    return result < 0 ? result : 0;
}

/* A slot is not kept while waiting for the lock, or a waiter that was stopped would keep it. */
static int share_lock(cubby_wait *wait, struct cby_lockdir *slot, cubby_error **error)
{
    struct slot_wait *state = cby_wait_state(wait);
    int result = cby_lock_wait_try(wait, wait->entry, true, error);

    if (result == 0)
        return cby_lock_add_slot(&state->queued.lock.lock, slot, error);
    return cby_slot_release(slot, cby_lockdir_release_unused, error) < 0 ? cby_error_result(error)
                                                                         : result;
}

static int try_slots(cubby_wait *wait, cubby_error **error)
{
    const struct slot_wait *state = cby_wait_state(wait);
    struct cby_lockdir slot;
    int fd = -1;

    if (watch_releases(wait, &fd, error) < 0)
        return cby_error_result(error);

    int result = cby_slot_try(wait->root, wait->entry, state->count, &slot, error);

    if (result == CBY_LOCKDIR_TAKEN && fd >= 0)
        return cby_wait_on(wait, fd, ALL_TAKEN);
    cby_close(&fd);
    if (result == CBY_LOCKDIR_ELSEWHERE)
        return cby_lock_wait_elsewhere(wait, wait->entry, error);
    if (result == CBY_LOCKDIR_TAKEN)
        return cby_wait_transient(wait, ALL_TAKEN);
    return result < 0 ? result : share_lock(wait, &slot, error);
}

static void init(cubby_wait *wait)
{
    cby_queue_wait_init(wait, CBY_ROLE_SLOT);
}

/* Another count is refused at once, and not only after a wait in the queue. */
static int attempt(cubby_wait *wait, cubby_error **error)
{
    const struct slot_wait *state = cby_wait_state(wait);

    if (wait->attempts == 0 &&
        cby_slots_check_count(wait->root, wait->entry, state->count, error) < 0)
        return cby_error_result(error);
    return cby_queue_wait_attempt(wait, try_slots, error);
}

static const struct cby_wait_ops slot_ops = {
    .suffix = CBY_SUFFIX_LOCK,
    .state_size = sizeof(struct slot_wait),
    .init = init,
    .attempt = attempt,
    .stop = cby_queue_wait_stop,
    .drop_result = cby_lock_wait_drop,
    .take_lock = cby_lock_wait_take,
    .name_holders = cby_lock_wait_name_holders,
};

static int new_wait(cubby_wait **wait, cubby_root *root, const char *name, uint32_t slots,
                    uint64_t flags, int64_t timeout_ms, cubby_error **error)
{
    if (cby_wait_new(wait, &slot_ops, root, name, flags, timeout_ms, error) < 0)
        return cby_error_result(error);
    ((struct slot_wait *)cby_wait_state(*wait))->count = slots;
    if (slots >= 1 && slots <= CUBBY_SLOTS_MAX)
        return 0;
    cby_wait_free(wait, error);
    return cby_fail_invalid(error, "the number of slots is %lu; give 1 to %d", (unsigned long)slots,
                            CUBBY_SLOTS_MAX);
}

int cubby_lock_slot(cubby_root *root, const char *name, uint32_t slots, uint64_t flags,
                    int64_t timeout_ms, cubby_lock **lock, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (cby_require(&failure, lock) == 0) {
        (void)new_wait(&wait, root, name, slots, flags, timeout_ms, &failure);
        *lock = cby_wait_run_for_lock(&wait, error == NULL, &failure);
    }
    return cby_root_return(root, failure, error);
}

int cubby_wait_for_slot(cubby_root *root, const char *name, uint32_t slots, uint64_t flags,
                        int64_t timeout_ms, cubby_wait **wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)new_wait(wait, root, name, slots, flags, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}
