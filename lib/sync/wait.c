/* Deadlines, sleeping between attempts, and the cubby_wait handle. */
#include "sync/wait.h"

#include "os/clock.h"
#include "os/fd.h"
#include "os/fifo.h"
#include "root/entry.h"
#include "sync/lock.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_BACKOFF INT64_C(20)
#define LONGEST_BACKOFF (50 * CBY_MILLISECOND)
#define LONGEST_POLL (15 * CBY_MILLISECOND)
/* Nothing wakes a waiter when the root or the lock is deleted, so it tries again this often. */
#define LONGEST_SLEEP CBY_SECOND
#define TRANSIENT_GRACE (500 * CBY_MILLISECOND)

int cby_timeout_check(int64_t timeout_ms, cubby_error **error)
{
    if (timeout_ms >= -1)
        return 0;
    return cby_fail_invalid(error, "the timeout is %lld; give milliseconds, or -1 for no limit",
                            (long long)timeout_ms);
}

static int fail_busy(const char *path, const char *entry, int64_t timeout_ms,
                     const char *busy_reason, const char *holders, cubby_error **error)
{
    if (timeout_ms == 0)
        return cby_fail_at(error, EWOULDBLOCK, CUBBY_REASON_BUSY, path, entry, "busy: %s%s",
                           busy_reason, holders);
    return cby_fail_at(error, ETIMEDOUT, CUBBY_REASON_BUSY, path, entry,
                       "gave up after %lld ms: %s%s", (long long)timeout_ms, busy_reason, holders);
}

int cby_fail_busy(const cubby_root *root, const char *entry, int64_t timeout_ms,
                  const char *busy_reason, cubby_error **error)
{
    return fail_busy(root->path, entry, timeout_ms, busy_reason, "", error);
}

/* Gives a wait with `spare` bytes after its state, or NULL. */
static cubby_wait *allocate(const struct cby_wait_ops *ops, size_t spare, uint64_t flags,
                            int64_t timeout_ms, cubby_error **error)
{
    if (cby_check_flags(flags, ops->known_flags, error) < 0 ||
        cby_timeout_check(timeout_ms, error) < 0)
        return NULL;

    cubby_wait *made = calloc(1, sizeof(*made) + ops->state_size + spare);

    if (made == NULL) {
        (void)cby_fail_memory(error);
        return NULL;
    }
    made->ops = ops;
    made->flags = flags;
    made->timeout_ms = timeout_ms;
    made->deadline = cby_deadline_after(timeout_ms);
    made->fd = -1;
    return made;
}

int cby_wait_new(cubby_wait **wait, const struct cby_wait_ops *ops, cubby_root *root,
                 const char *name, uint64_t flags, int64_t timeout_ms, cubby_error **error)
{
    if (cby_require(error, wait) < 0)
        return cby_error_result(error);
    *wait = NULL;
    if (cby_require(error, root) < 0)
        return cby_error_result(error);

    cubby_wait *made = allocate(ops, 0, flags, timeout_ms, error);

    if (made == NULL || cby_name_entry(made->entry, name, ops->suffix, error) < 0) {
        free(made);
        return cby_error_result(error);
    }
    made->root = cby_root_ref(root);
    made->path = root->path;
    made->reporter = root->reporter;
    if (ops->init != NULL)
        ops->init(made);
    *wait = made;
    return 0;
}

int cby_wait_new_at_path(cubby_wait **wait, const struct cby_wait_ops *ops,
                         const struct cby_reporter *reporter, const char *path, uint64_t flags,
                         int64_t timeout_ms, cubby_error **error)
{
    size_t path_size = strlen(path) + 1;
    cubby_wait *made = allocate(ops, path_size, flags, timeout_ms, error);

    *wait = made;
    if (made == NULL)
        return cby_error_result(error);
    made->path = memcpy((char *)made->state + ops->state_size, path, path_size);
    made->reporter = *reporter;
    if (ops->init != NULL)
        ops->init(made);
    return 0;
}

/* Where nothing wakes a waiter, a turn takes about half as long as it sleeps. */
static int poll_instead(cubby_wait *wait, const char *busy_reason)
{
    (void)cby_wait_backoff(wait, busy_reason);
    cby_wait_at_most(wait, LONGEST_POLL);
    return CBY_PENDING;
}

int cby_wait_on_borrowed(cubby_wait *wait, int fd, const char *busy_reason)
{
    if (!CBY_POLLS_FIFOS)
        return poll_instead(wait, busy_reason);
    wait->fd = fd;
    wait->delay = LONGEST_SLEEP;
    wait->backoff = 0;
    wait->busy_reason = busy_reason;
    return CBY_PENDING;
}

int cby_wait_on(cubby_wait *wait, int fd, const char *busy_reason)
{
    if (!CBY_POLLS_FIFOS) {
        cby_close(&fd);
        return poll_instead(wait, busy_reason);
    }
    (void)cby_wait_on_borrowed(wait, fd, busy_reason);
    wait->owns_fd = true;
    if (!CBY_POLL_SEES_FIFO_END)
        wait->delay = LONGEST_BACKOFF;
    return CBY_PENDING;
}

int cby_wait_backoff(cubby_wait *wait, const char *busy_reason)
{
    wait->delay = wait->backoff;
    wait->backoff = wait->backoff * 2 + FIRST_BACKOFF;
    if (wait->backoff > LONGEST_BACKOFF)
        wait->backoff = LONGEST_BACKOFF;
    wait->busy_reason = busy_reason;
    return CBY_PENDING;
}

int cby_wait_transient(cubby_wait *wait, const char *busy_reason)
{
    wait->is_transient = true;
    return cby_wait_backoff(wait, busy_reason);
}

void cby_wait_at_most(cubby_wait *wait, int64_t delay)
{
    if (wait->delay > delay)
        wait->delay = delay;
}

bool cby_wait_is_late(const cubby_wait *wait)
{
    return cby_now() >= wait->deadline;
}

static void end_sleep(cubby_wait *wait)
{
    if (wait->owns_fd)
        cby_close(&wait->fd);
    wait->fd = -1;
    wait->delay = 0;
    wait->owns_fd = wait->is_transient = wait->lets_waker_run = false;
}

static void stop(cubby_wait *wait, cubby_error **error)
{
    end_sleep(wait);
    if (wait->ops->stop != NULL)
        wait->ops->stop(wait, error);
    wait->is_over = true;
}

static void drop_result(cubby_wait *wait, cubby_error **error)
{
    if (wait->ops->drop_result != NULL)
        wait->ops->drop_result(wait, error);
}

static int give_up(cubby_wait *wait, cubby_error **error)
{
    char holders[CBY_HOLDERS_TEXT_SIZE] = "";

    if (wait->ops->name_holders != NULL && !wait->is_busy_unread)
        wait->ops->name_holders(wait, holders);
    return fail_busy(wait->path, wait->entry, wait->timeout_ms, wait->busy_reason, holders, error);
}

/* Ends the sleep by the deadline. False if there is no time for another attempt. */
static bool apply_deadline(cubby_wait *wait)
{
    int64_t left = wait->deadline - cby_now();

    if (left > 0 && left < wait->delay)
        wait->delay = left;
    return left > 0 || (wait->is_transient && left > -TRANSIENT_GRACE);
}

static int step(cubby_wait *wait, cubby_error **error)
{
    end_sleep(wait);

    int result = wait->ops->attempt(wait, error);

    wait->attempts++;
    if (result == CBY_PENDING && apply_deadline(wait))
        return result;
    /* Stop first: "busy" must not hide a failure to leave the queue, and naming holders is slow. */
    stop(wait, error);
    if (result == CBY_PENDING && *error == NULL)
        (void)give_up(wait, error);
    if (*error == NULL)
        return 0;
    drop_result(wait, error);
    return cby_error_result(error);
}

/*
 * The kernel tends to run a woken process at once, in place of its waker. The shortest of sleeps
 * gives the processor back, where a yield could give it to anyone for a whole time slice.
 */
static int sleep_until_next_attempt(const cubby_wait *wait)
{
    if (cby_sleep(wait->fd, wait->delay) < 0)
        return -1;
    return wait->lets_waker_run ? cby_sleep(-1, 1) : 0;
}

int cby_wait_run(cubby_wait *wait, cubby_error **error)
{
    int result;

    while ((result = step(wait, error)) == CBY_PENDING) {
        if (wait->delay == 0)
            cby_yield();
        else if (sleep_until_next_attempt(wait) < 0)
            return cby_fail_at(error, errno, CUBBY_REASON_SYSTEM, wait->path, wait->entry,
                               "cannot wait");
    }
    return result;
}

void cby_wait_free(cubby_wait **wait, cubby_error **error)
{
    if (*wait == NULL)
        return;
    stop(*wait, error);
    drop_result(*wait, error);
    cubby_root_close(&(*wait)->root);
    free(*wait);
    *wait = NULL;
}

cubby_lock *cby_wait_run_for_lock(cubby_wait **wait, bool is_busy_unread, cubby_error **error)
{
    if (*wait != NULL) {
        (*wait)->is_busy_unread = is_busy_unread;
        (void)cby_wait_run(*wait, error);
    }

    cubby_lock *lock = cubby_wait_take_lock(*wait);

    cby_wait_free(wait, error);
    return lock;
}

int cubby_wait_step(cubby_wait *wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, wait) < 0)
        return cby_api_return(NULL, failure, error);
    wait->is_busy_unread = error == NULL;
    if (wait->is_over) {
        (void)cby_fail_invalid(&failure, "the wait is already over");
    } else if (step(wait, &failure) == CBY_PENDING) {
        errno = EINPROGRESS;
        return -EINPROGRESS;
    }
    return cby_api_return(&wait->reporter, failure, error);
}

int cubby_wait_fd(const cubby_wait *wait)
{
    return wait != NULL ? wait->fd : -1;
}

int cubby_wait_delay_ms(const cubby_wait *wait)
{
    return wait != NULL ? (int)((wait->delay + CBY_MILLISECOND - 1) / CBY_MILLISECOND) : 0;
}

cubby_lock *cubby_wait_take_lock(cubby_wait *wait)
{
    return wait != NULL && wait->ops->take_lock != NULL ? wait->ops->take_lock(wait) : NULL;
}

int cubby_wait_take_connection(cubby_wait *wait)
{
    /* A server that is being started is connected to before the wait is over. */
    if (wait == NULL || !wait->is_over || wait->ops->take_connection == NULL)
        return -1;
    return wait->ops->take_connection(wait);
}

void cubby_wait_close(cubby_wait **wait)
{
    cubby_error *failure = NULL;

    if (wait == NULL || *wait == NULL)
        return;

    int saved = errno;
    struct cby_reporter reporter = (*wait)->reporter;

    cby_wait_free(wait, &failure);
    (void)cby_api_return(&reporter, failure, NULL);
    errno = saved;
}
