/*
 * Run-once: a lock for the attempt and a file that records its success. A flag alone would let the
 * others go on before the work is done.
 */
#include "base/layout.h"
#include "root/name.h"
#include "root/root.h"
#include "sync/flag.h"
#include "sync/lock.h"
#include "sync/lock_wait.h"
#include "sync/lockdir.h"
#include "sync/wait.h"

#include <string.h>

static int is_done(const cubby_root *root, const char *lock_entry, cubby_error **error)
{
    char mark[CBY_ENTRY_SIZE];

    cby_name_sibling(mark, lock_entry, CBY_SUFFIX_DONE);
    return cby_flag_file_exists(root, mark, error);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    struct cby_lock_wait *state = cby_wait_state(wait);
    int done = is_done(wait->root, wait->entry, error);

    if (done != 0)
        return done < 0 ? done : 0;

    int result = cby_lock_wait_attempt(wait, wait->entry, false, error);

    if (result != 0)
        return result;
    /* The last holder may have finished since the first check. */
    done = is_done(wait->root, wait->entry, error);
    return done > 0 ? cby_lock_end(&state->lock, cby_lockdir_release, error) : done;
}

static const struct cby_wait_ops once_ops = {
    .suffix = CBY_SUFFIX_ONCE,
    .state_size = sizeof(struct cby_lock_wait),
    .init = cby_lock_wait_init,
    .attempt = attempt,
    .stop = cby_lock_wait_stop,
    .name_holders = cby_lock_wait_name_holders,
    .drop_result = cby_lock_wait_drop,
    .take_lock = cby_lock_wait_take,
};

int cubby_once_begin(cubby_root *root, const char *name, int64_t timeout_ms, cubby_lock **turn,
                     cubby_error **error)
{
    return cby_lock_wait_blocking(&once_ops, root, name, 0, timeout_ms, turn, error);
}

int cubby_wait_for_once(cubby_root *root, const char *name, int64_t timeout_ms, cubby_wait **wait,
                        cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &once_ops, root, name, 0, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}

static int fail_not_a_turn(const char *lock, cubby_error **error)
{
    return cby_fail_invalid(error, "%s is not a turn from cubby_once_begin", lock);
}

static int mark_and_release(struct cby_lockdir *lockdir, cubby_error **error)
{
    char mark[CBY_ENTRY_SIZE];

    cby_name_sibling(mark, lockdir->entry, CBY_SUFFIX_DONE);
    if (strcmp(strrchr(lockdir->entry, '.'), CBY_SUFFIX_ONCE) != 0)
        (void)fail_not_a_turn(lockdir->entry, error);
    else
        (void)cby_flag_file_create(lockdir->root, mark, error);
    return cby_lockdir_release(lockdir, error);
}

int cubby_once_commit(cubby_lock **turn, cubby_error **error)
{
    if (turn == NULL || *turn == NULL || (*turn)->root != NULL)
        return cby_lock_end_public(turn, mark_and_release, error);

    cubby_error *failure = NULL;
    struct cby_reporter reporter = (*turn)->reporter;

    (void)fail_not_a_turn((*turn)->path, &failure);
    (void)cby_lock_end(turn, cby_lockdir_release, &failure);
    return cby_api_return(&reporter, failure, error);
}

/* Takes the lock, or a turn that began before the reset would set the mark after it. */
static int attempt_reset(cubby_wait *wait, cubby_error **error)
{
    char mark[CBY_ENTRY_SIZE];
    int result = cby_lock_wait_attempt(wait, wait->entry, false, error);

    if (result != 0)
        return result;
    cby_name_sibling(mark, wait->entry, CBY_SUFFIX_DONE);
    (void)cby_root_remove(wait->root, mark, CUBBY_TYPE_FILE, error);
    cby_lock_wait_drop(wait, error);
    return *error != NULL ? cby_error_result(error) : 0;
}

static const struct cby_wait_ops reset_ops = {
    .suffix = CBY_SUFFIX_ONCE,
    .state_size = sizeof(struct cby_lock_wait),
    .init = cby_lock_wait_init,
    .attempt = attempt_reset,
    .stop = cby_lock_wait_stop,
    .name_holders = cby_lock_wait_name_holders,
};

int cubby_once_reset(cubby_root *root, const char *name, int64_t timeout_ms, cubby_error **error)
{
    cubby_lock *none;

    return cby_lock_wait_blocking(&reset_ops, root, name, 0, timeout_ms, &none, error);
}

int cubby_wait_for_reset(cubby_root *root, const char *name, int64_t timeout_ms, cubby_wait **wait,
                         cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)cby_wait_new(wait, &reset_ops, root, name, 0, timeout_ms, &failure);
    return cby_root_return(root, failure, error);
}
