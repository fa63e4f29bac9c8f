/* The cubby_lock handle: making, checking and ending it. */
#include "sync/lock.h"

#include "os/byte_lock.h"
#include "os/fd.h"

#include <stdlib.h>

int cby_lock_new(cubby_root *root, struct cby_lockdir *lockdir, cubby_lock **lock,
                 cubby_error **error)
{
    *lock = malloc(sizeof(**lock));
    if (*lock == NULL) {
        (void)cby_fail_memory(error);
        return cby_lockdir_release_unused(lockdir, error);
    }
    **lock = (cubby_lock){.root = cby_root_ref(root), .lockdir = *lockdir, .inherited_root = -1};
    return 0;
}

int cby_lock_try(cubby_root *root, const char *entry, cubby_lock **lock, cubby_error **error)
{
    struct cby_lockdir lockdir;

    cby_lockdir_init(&lockdir, root, entry, false);

    int result = cby_lockdir_try(&lockdir, error);

    if (result == 0)
        return cby_lock_new(root, &lockdir, lock, error);
    cby_lockdir_close(&lockdir);
    return result;
}

int cby_lock_end(cubby_lock **lock, cby_release_fn *release, cubby_error **error)
{
    cubby_lock *held = *lock;

    *lock = NULL;
    if (held->token != 0 &&
        cby_byte_lock_clear(held->lockdir.dir, held->token, &held->lockdir.token_fifo) < 0)
        (void)cby_root_fail_errno(held->root, held->lockdir.entry, "untag the lock", error);
    (void)release(&held->lockdir, error);
    cby_close(&held->inherited_root);
    cubby_root_close(&held->root);
    free(held->assignment);
    free(held);
    return *error != NULL ? cby_error_result(error) : 0;
}

int cby_lock_end_public(cubby_lock **lock, cby_release_fn *release, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (lock == NULL || *lock == NULL)
        return 0;

    struct cby_reporter reporter = (*lock)->root->reporter;

    (void)cby_lock_end(lock, release, &failure);
    return cby_api_return(&reporter, failure, error);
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
    return cby_lock_end_public(lock, cby_lockdir_release, error);
}

int cubby_lock_abandon(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_end_public(lock, cby_lockdir_abandon, error);
}
