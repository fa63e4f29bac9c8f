/* cubby_lock_acquire: when a waiter joins the queue, tries the lock and leaves. */
#include "sync/queue_wait.h"

#include "os/fifo.h"
#include "sync/busy.h"

#define BY_WAITERS "others are waiting for it"

void cby_queue_wait_init(cubby_wait *wait, char role)
{
    struct cby_queue_wait *state = cby_wait_state(wait);

    cby_lock_wait_init(wait);
    cby_queue_init(&state->queue, wait->root, wait->entry, role);
}

/*
 * The answer for a waiter whose time is up before its turn has come. A lock that nobody holds is
 * not "busy": the waiter ahead is about to take it, or to be found stopped.
 */
static int find_busy_reason(cubby_wait *wait, char role, cubby_error **error)
{
    struct cby_stat fifo;
    int holders = cby_busy_examine(wait->root, wait->entry, &fifo, error);

    switch (holders) {
    case CBY_BUSY_NOBODY:
        return cby_wait_transient(wait, BY_WAITERS);
    case CBY_BUSY_WRITER:
        return cby_wait_backoff(wait, CBY_BY_WRITER);
    case CBY_BUSY_READERS:
        return cby_wait_backoff(wait, role == CBY_ROLE_READER   ? CBY_BY_GATE
                                      : role == CBY_ROLE_WRITER ? CBY_BY_READERS
                                                                : BY_WAITERS);
    case CBY_BUSY_SCRIPT:
        return cby_wait_backoff(wait, CBY_SCRIPT_ADVICE);
    case CBY_BUSY_ELSEWHERE:
        return cby_wait_backoff(wait, CBY_ELSEWHERE_ADVICE);
    default:
        return holders;
    }
}

int cby_queue_wait_attempt(cubby_wait *wait, int (*attempt)(cubby_wait *, cubby_error **),
                           cubby_error **error)
{
    struct cby_queue_wait *state = cby_wait_state(wait);
    int result = cby_lock_wait_refuse_nesting(wait, wait->entry, error);

    if (result == 0)
        result = cby_queue_look(&state->queue, error);
    if (result == 0) {
        result = attempt(wait, error);
    } else if (result > 0 && cby_wait_is_late(wait)) {
        result = find_busy_reason(wait, state->queue.role, error);
    } else if (result > 0) {
        /* The waiter ahead wakes us as it takes the lock, and all the others wait for its work. */
        result = cby_wait_on_borrowed(wait, state->queue.ahead_fifo, BY_WAITERS);
        wait->lets_waker_run = CBY_POLLS_FIFOS;
    }
    if (result != CBY_PENDING)
        return result;
    if (!state->lock.is_queued && !cby_wait_is_late(wait)) {
        if (cby_queue_join(&state->queue, error) < 0)
            return cby_error_result(error);
        state->lock.is_queued = true;
    }
    cby_wait_at_most(wait, CBY_QUEUE_TICK);
    return result;
}

void cby_queue_wait_stop(cubby_wait *wait, cubby_error **error)
{
    struct cby_queue_wait *state = cby_wait_state(wait);

    cby_lock_wait_stop(wait, error);
    (void)cby_queue_leave(&state->queue, error);
}

static bool is_shared(const cubby_wait *wait)
{
    return (wait->flags & CUBBY_LOCK_SHARED) != 0;
}

static void init(cubby_wait *wait)
{
    cby_queue_wait_init(wait, is_shared(wait) ? CBY_ROLE_READER : CBY_ROLE_WRITER);
}

static int try_lock(cubby_wait *wait, cubby_error **error)
{
    return cby_lock_wait_try(wait, wait->entry, is_shared(wait), error);
}

static int attempt_in_turn(cubby_wait *wait, cubby_error **error)
{
    return cby_queue_wait_attempt(wait, try_lock, error);
}

static const struct cby_wait_ops lock_ops = {
    .suffix = CBY_SUFFIX_LOCK,
    .known_flags = CUBBY_LOCK_SHARED,
    .state_size = sizeof(struct cby_queue_wait),
    .init = init,
    .attempt = attempt_in_turn,
    .stop = cby_queue_wait_stop,
    .drop_result = cby_lock_wait_drop,
    .take_lock = cby_lock_wait_take,
    .name_holders = cby_lock_wait_name_holders,
};

int cubby_lock_acquire(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                       cubby_lock **lock, cubby_error **error)
{
    return cby_lock_wait_blocking(&lock_ops, root, name, flags, timeout_ms, lock, error);
}

int cubby_wait_for_lock(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                        cubby_wait **wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &lock_ops, root, name, flags, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}
