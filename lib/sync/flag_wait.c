/* Waiting for a flag: by watching the root where the system can, and otherwise by polling. */
#include "base/layout.h"
#include "os/clock.h"
#include "os/fd.h"
#include "os/watch.h"
#include "root/root.h"
#include "sync/flag.h"
#include "sync/wait.h"

/* A user gets only 128 inotify instances for all programs, so further waiters on one root poll. */
#define MOST_WATCHERS 4
/* After another entry has woken the waiter, it ignores the root for this long. */
#define BUSY_ROOT_BACKOFF (10 * CBY_MILLISECOND)

#define NOT_SET "the flag is not set"

struct flag_wait {
    bool is_watcher; /* counted in root->watchers */
    int watch;       /* or -1 */
};

static void init(cubby_wait *wait)
{
    ((struct flag_wait *)cby_wait_state(wait))->watch = -1;
}

static void start_watching(cubby_root *root, struct flag_wait *state)
{
    state->is_watcher = atomic_fetch_add(&root->watchers, 1) < MOST_WATCHERS;
    if (state->is_watcher)
        state->watch = cby_watch_open(root->fd);
    else
        atomic_fetch_sub(&root->watchers, 1);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    struct flag_wait *state = cby_wait_state(wait);
    bool woken = state->watch >= 0 && cby_watch_drain(state->watch);
    int found = cby_flag_file_exists(wait->root, wait->entry, error);

    if (found == 0 && wait->attempts == 0 && wait->timeout_ms != 0) {
        start_watching(wait->root, state);
        found = cby_flag_file_exists(wait->root, wait->entry, error);
    }
    if (found != 0)
        return found < 0 ? found : 0;
    if (woken)
        wait->backoff = BUSY_ROOT_BACKOFF;
    return state->watch < 0 || woken ? cby_wait_backoff(wait, NOT_SET)
                                     : cby_wait_on_borrowed(wait, state->watch, NOT_SET);
}

static void stop(cubby_wait *wait, cubby_error **error)
{
    struct flag_wait *state = cby_wait_state(wait);

    (void)error;
    cby_close(&state->watch);
    if (state->is_watcher)
        atomic_fetch_sub(&wait->root->watchers, 1);
    state->is_watcher = false;
}

static const struct cby_wait_ops flag_ops = {
    .suffix = CBY_SUFFIX_FLAG,
    .state_size = sizeof(struct flag_wait),
    .init = init,
    .attempt = attempt,
    .stop = stop,
};

int cubby_flag_wait(cubby_root *root, const char *name, int64_t timeout_ms, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (cby_wait_new(&wait, &flag_ops, root, name, 0, timeout_ms, &failure) == 0)
        (void)cby_wait_run(wait, &failure);
    cby_wait_free(&wait, &failure);
    return cby_root_return(root, failure, error);
}

int cubby_wait_for_flag(cubby_root *root, const char *name, int64_t timeout_ms, cubby_wait **wait,
                        cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &flag_ops, root, name, 0, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}
