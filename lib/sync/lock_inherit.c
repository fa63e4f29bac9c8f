/* Passing a lock on to a command. */
#include "sync/lock_inherit.h"

#include "os/byte_lock.h"
#include "os/fd.h"
#include "os/flock.h"

#include <stdio.h>
#include <stdlib.h>

/* Shell scripts use the descriptors below this one as their own. */
#define LOWEST_INHERITED_FD 10

int cby_lock_is_inherited(const cubby_root *root, const char *entry, cubby_error **error)
{
    const char *list = cby_getenv(CBY_HELD_VARIABLE);
    int found = 0;

    while (found == 0 && list != NULL && *list != '\0') {
        char *end;
        long long token = strtoll(list, &end, 16);

        if (token > CBY_BYTE_IN_USE && token < INT64_MAX)
            found = cby_root_byte_is_locked(root, entry, token, error);
        list = *end != '\0' ? end + 1 : end;
    }
    return found;
}

int cby_lock_set_token(cubby_lock *lock, const char *enclosing, cubby_error **error)
{
    int64_t token = lock->token != 0 ? lock->token : cby_byte_lock_random();

    if (cby_byte_lock_set(lock->lockdir.dir, token, &lock->lockdir.token_fifo) < 0)
        return cby_root_fail_errno(lock->root, lock->lockdir.entry, "tag the lock", error);
    lock->token = token;
    if (asprintf(&lock->assignment, CBY_HELD_VARIABLE "=%s%s%llx",
                 enclosing != NULL ? enclosing : "", enclosing != NULL ? "," : "",
                 (unsigned long long)token) >= 0)
        return 0;
    lock->assignment = NULL;
    return cby_fail_memory(error);
}

static int make_inheritable(int source, int *fd)
{
    int copy = cby_dup_inheritable(source, LOWEST_INHERITED_FD);

    if (copy < 0)
        return -1;
    cby_close(fd);
    *fd = copy;
    return 0;
}

static int make_lockdir_inheritable(struct cby_lockdir *lockdir)
{
    return make_inheritable(lockdir->dir, &lockdir->dir) < 0
               ? -1
               : make_inheritable(lockdir->fifo, &lockdir->fifo);
}

/* A file gets no token: a byte lock would get in the way of its other users' record locks. */
static int prepare_file_inheritance(cubby_lock *lock, cubby_error **error)
{
    const char *enclosing = cby_getenv(CBY_HELD_VARIABLE);

    if (!CBY_FLOCK_IS_INHERITED)
        return cby_fail(
            error, ENOTSUP, CUBBY_REASON_SYSTEM, lock->path,
            "on Windows, a lock on a file ends with its taker, and cannot be passed on");
    if (make_inheritable(lock->file.fd, &lock->file.fd) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, lock->path, "cannot pass the lock on");
    if (asprintf(&lock->assignment, CBY_HELD_VARIABLE "=%s", enclosing != NULL ? enclosing : "") >=
        0)
        return 0;
    lock->assignment = NULL;
    return cby_fail_memory(error);
}

static int prepare_inheritance(cubby_lock *lock, cubby_error **error)
{
    struct cby_lockdir *lockdir = &lock->lockdir;

    if (make_lockdir_inheritable(lockdir) < 0 ||
        (lock->slot != NULL && make_lockdir_inheritable(lock->slot) < 0) ||
        make_inheritable(lock->root->fd, &lock->inherited_root) < 0 ||
        (lock->root->announcement >= 0 &&
         make_inheritable(lock->root->announcement, &lock->inherited_announcement) < 0))
        return cby_root_fail_errno(lock->root, lockdir->entry, "pass the lock on", error);
    if (cby_lock_set_token(lock, cby_getenv(CBY_HELD_VARIABLE), error) < 0)
        return cby_error_result(error);
    if (lockdir->token_fifo < 0 || make_inheritable(lockdir->token_fifo, &lockdir->token_fifo) == 0)
        return 0;

    int result = cby_root_fail_errno(lock->root, lockdir->entry, "pass the lock on", error);

    free(lock->assignment);
    lock->assignment = NULL;
    return result;
}

int cubby_lock_bequeath(cubby_lock *lock, const char **assignment, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, lock) < 0 || cby_require(&failure, assignment) < 0)
        return cby_api_return(NULL, failure, error);
    if (lock->assignment == NULL)
        (void)(lock->root != NULL ? prepare_inheritance : prepare_file_inheritance)(lock, &failure);
    *assignment = lock->assignment;
    return cby_api_return(&lock->reporter, failure, error);
}
