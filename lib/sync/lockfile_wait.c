/*
 * Waiting for a lock on a file. Its holders may be any programs, so no descriptor tells of a
 * release: a wait polls, unless it may block for ever, which the kernel can do for it.
 */
#include "base/options.h"
#include "os/clock.h"
#include "os/file.h"
#include "sync/busy.h"
#include "sync/lock.h"
#include "sync/lockfile.h"
#include "sync/wait.h"

#include <stdlib.h>

#define LONGEST_POLL (10 * CBY_MILLISECOND)

struct file_wait {
    struct cby_lockfile file;
    cubby_lock *lock;
};

static int attempt(cubby_wait *wait, cubby_error **error)
{
    struct file_wait *state = cby_wait_state(wait);

    state->file.path = wait->path;
    state->file.shared = (wait->flags & CUBBY_LOCK_SHARED) != 0;

    int result = cby_lockfile_try(&state->file, false, error);

    if (result == 0)
        return cby_lock_new_file(&wait->reporter, &state->file, &state->lock, error);
    if (result < 0)
        return result;
    result = cby_wait_backoff(wait, "another holder has it");
    cby_wait_at_most(wait, LONGEST_POLL);
    return result;
}

static cubby_lock *take_lock(cubby_wait *wait)
{
    struct file_wait *state = cby_wait_state(wait);
    cubby_lock *lock = state->lock;

    state->lock = NULL;
    return lock;
}

static void drop_result(cubby_wait *wait, cubby_error **error)
{
    cby_lock_drop(take_lock(wait), error);
}

static void name_holders(cubby_wait *wait, char text[static CBY_HOLDERS_TEXT_SIZE])
{
    const struct file_wait *state = cby_wait_state(wait);

    cby_busy_name_file_holders(&state->file.status, text);
}

static const struct cby_wait_ops file_ops = {
    .known_flags = CUBBY_LOCK_SHARED,
    .state_size = sizeof(struct file_wait),
    .attempt = attempt,
    .drop_result = drop_result,
    .take_lock = take_lock,
    .name_holders = name_holders,
};

static int check_path(const char *path, cubby_error **error)
{
    if (cby_require(error, path) < 0)
        return cby_error_result(error);
    return *path != '\0' ? 0 : cby_fail_invalid(error, "the path of the lock file is empty");
}

/* A relative path is made absolute, so that a chdir during the wait cannot change its meaning. */
static int new_wait(cubby_wait **wait, const struct cby_reporter *reporter, const char *path,
                    uint64_t flags, int64_t timeout_ms, cubby_error **error)
{
    char *absolute = cby_absolute_path(path);

    if (absolute == NULL)
        return errno == ENOMEM ? cby_fail_memory(error)
                               : cby_fail(error, errno, CUBBY_REASON_SYSTEM, path,
                                          "cannot find the working directory");

    int result =
        cby_wait_new_at_path(wait, &file_ops, reporter, absolute, flags, timeout_ms, error);

    free(absolute);
    return result;
}

/* The first try makes no wait, which would cost a free lock as much as a system call. */
static int acquire(const struct cby_reporter *reporter, const char *path, uint64_t flags,
                   int64_t timeout_ms, bool is_busy_unread, cubby_lock **lock, cubby_error **error)
{
    struct cby_lockfile file = {.path = path, .shared = (flags & CUBBY_LOCK_SHARED) != 0};
    cubby_wait *wait = NULL;
    int result = cby_lockfile_try(&file, timeout_ms == -1, error);

    if (result <= 0)
        return result < 0 ? result : cby_lock_new_file(reporter, &file, lock, error);
    (void)new_wait(&wait, reporter, path, flags, timeout_ms, error);
    *lock = cby_wait_run_for_lock(&wait, is_busy_unread, error);
    return *lock != NULL ? 0 : cby_error_result(error);
}

int cubby_lock_file(const char *path, uint64_t flags, const cubby_options *options,
                    int64_t timeout_ms, cubby_lock **lock, cubby_error **error)
{
    const struct cby_reporter *reporter = &cby_options_or_defaults(options)->reporter;
    cubby_error *failure = NULL;

    if (cby_require(&failure, lock) == 0) {
        *lock = NULL;
        if (check_path(path, &failure) == 0 &&
            cby_check_flags(flags, file_ops.known_flags, &failure) == 0 &&
            cby_timeout_check(timeout_ms, &failure) == 0)
            (void)acquire(reporter, path, flags, timeout_ms, error == NULL, lock, &failure);
    }
    return cby_api_return(reporter, failure, error);
}

int cubby_wait_for_file(const char *path, uint64_t flags, const cubby_options *options,
                        int64_t timeout_ms, cubby_wait **wait, cubby_error **error)
{
    const struct cby_reporter *reporter = &cby_options_or_defaults(options)->reporter;
    cubby_error *failure = NULL;

    if (cby_require(&failure, wait) == 0) {
        *wait = NULL;
        if (check_path(path, &failure) == 0)
            (void)new_wait(wait, reporter, path, flags, timeout_ms, &failure);
    }
    return cby_api_return(reporter, failure, error);
}
