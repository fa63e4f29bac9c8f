/* The cubby_lock handle: making, checking and ending it. */
#include "sync/lock.h"

#include "os/byte_lock.h"
#include "os/fd.h"
#include "sync/slots.h"

#include <stdlib.h>
#include <string.h>

int cby_lock_new(cubby_root *root, struct cby_lockdir *lockdir, cubby_lock **lock,
                 cubby_error **error)
{
    *lock = malloc(sizeof(**lock));
    if (*lock == NULL) {
        (void)cby_fail_memory(error);
        return cby_lockdir_release_unused(lockdir, error);
    }
    **lock = (cubby_lock){.root = cby_root_ref(root),
                          .reporter = root->reporter,
                          .lockdir = *lockdir,
                          .inherited_root = -1,
                          .inherited_announcement = -1};
    return 0;
}

int cby_lock_add_slot(cubby_lock **lock, struct cby_lockdir *slot, cubby_error **error)
{
    (*lock)->slot = malloc(sizeof(*slot));
    if ((*lock)->slot == NULL) {
        (void)cby_fail_memory(error);
        (void)cby_slot_release(slot, cby_lockdir_release_unused, error);
        return cby_lock_end(lock, cby_lockdir_release_unused, error);
    }
    *(*lock)->slot = *slot;
    return 0;
}

int cby_lock_new_file(const struct cby_reporter *reporter, struct cby_lockfile *file,
                      cubby_lock **lock, cubby_error **error)
{
    size_t path_size = strlen(file->path) + 1;
    cubby_lock *made = malloc(sizeof(*made) + path_size);

    if (made == NULL) {
        (void)cby_fail_memory(error);
        return cby_lockfile_release(file, error);
    }
    *made = (cubby_lock){
        .reporter = *reporter, .file = *file, .inherited_root = -1, .inherited_announcement = -1};
    made->file.path = memcpy(made->path, file->path, path_size);
    *lock = made;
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

/* The slot goes first: it is the lock's release that wakes whoever waits for one. */
static void release_in_root(cubby_lock *lock, cby_release_fn *release, cubby_error **error)
{
    if (lock->token != 0 &&
        cby_byte_lock_clear(lock->lockdir.dir, lock->token, &lock->lockdir.token_fifo) < 0)
        (void)cby_root_fail_errno(lock->root, lock->lockdir.entry, "untag the lock", error);
    if (lock->slot != NULL)
        (void)cby_slot_release(lock->slot, release, error);
    (void)release(&lock->lockdir, error);
}

void cubby_lock_forget(cubby_lock **lock)
{
    if (lock == NULL || *lock == NULL)
        return;

    cubby_lock *held = *lock;

    *lock = NULL;
    if (held->root != NULL)
        cby_lockdir_close(&held->lockdir);
    else
        cby_close(&held->file.fd);
    if (held->slot != NULL)
        cby_lockdir_close(held->slot);
    cby_close(&held->inherited_root);
    cby_close(&held->inherited_announcement);
    cubby_root_close(&held->root);
    free(held->slot);
    free(held->assignment);
    free(held);
}

int cby_lock_end(cubby_lock **lock, cby_release_fn *release, cubby_error **error)
{
    if ((*lock)->root != NULL)
        release_in_root(*lock, release, error);
    else
        (void)cby_lockfile_release(&(*lock)->file, error);
    cubby_lock_forget(lock);
    return *error != NULL ? cby_error_result(error) : 0;
}

void cby_lock_drop(cubby_lock *lock, cubby_error **error)
{
    if (lock != NULL)
        (void)cby_lock_end(&lock, cby_lockdir_release_unused, error);
}

int cby_lock_end_public(cubby_lock **lock, cby_release_fn *release, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (lock == NULL || *lock == NULL)
        return 0;

    struct cby_reporter reporter = (*lock)->reporter;

    (void)cby_lock_end(lock, release, &failure);
    return cby_api_return(&reporter, failure, error);
}

bool cubby_lock_owner_died(const cubby_lock *lock)
{
    return lock != NULL && lock->root != NULL &&
           (lock->lockdir.owner_died || (lock->slot != NULL && lock->slot->owner_died));
}

int cubby_lock_check(const cubby_lock *lock, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, lock) < 0)
        return cby_api_return(NULL, failure, error);
    if (lock->root == NULL)
        (void)cby_lockfile_check(&lock->file, &failure);
    else if (cby_lockdir_check(&lock->lockdir, &failure) == 0 && lock->slot != NULL)
        (void)cby_lockdir_check(lock->slot, &failure);
    return cby_api_return(&lock->reporter, failure, error);
}

int cubby_lock_release(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_end_public(lock, cby_lockdir_release, error);
}

int cubby_lock_abandon(cubby_lock **lock, cubby_error **error)
{
    return cby_lock_end_public(lock, cby_lockdir_abandon, error);
}
