/* Passing a lock on to a command. */
#include "sync/lock_inherit.h"

#include "os/byte_lock.h"
#include "os/fd.h"
#include "sync/lock.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

/* Shell scripts use the descriptors below this one as their own. */
#define LOWEST_INHERITED_FD 10

int cby_bequest_find(const cubby_root *root, const char *entry, cubby_error **error)
{
    const char *list = cby_getenv(CBY_HELD_VARIABLE);
    int found = 0;

    while (found == 0 && list != NULL && *list != '\0') {
        char *end;
        long long tag = strtoll(list, &end, 16);

        if (tag > CBY_TAG_IN_USE && tag < INT64_MAX)
            found = cby_root_tag_test(root, entry, tag, error);
        list = *end != '\0' ? end + 1 : end;
    }
    return found;
}

int cby_bequest_tag(cubby_lock *lock, const char *enclosing, cubby_error **error)
{
    int64_t tag = lock->tag != 0 ? lock->tag : cby_tag_random();

    if (cby_tag_set(lock->claim.dir, tag) < 0)
        return cby_root_fault(lock->root, lock->claim.entry, "tag the lock", error);
    lock->tag = tag;
    if (asprintf(&lock->assignment, CBY_HELD_VARIABLE "=%s%s%llx",
                 enclosing != NULL ? enclosing : "", enclosing != NULL ? "," : "",
                 (unsigned long long)tag) >= 0)
        return 0;
    lock->assignment = NULL;
    return cby_fail_memory(error);
}

static int make_inheritable(int source, int *fd)
{
    int copy = CBY_RETRY(fcntl(source, F_DUPFD, LOWEST_INHERITED_FD));

    if (copy < 0)
        return -1;
    cby_close(fd);
    *fd = copy;
    return 0;
}

static int bequeath(cubby_lock *lock, cubby_error **error)
{
    struct cby_claim *claim = &lock->claim;

    if (make_inheritable(claim->dir, &claim->dir) < 0 ||
        make_inheritable(claim->fifo, &claim->fifo) < 0 ||
        make_inheritable(lock->root->fd, &lock->inherited_root) < 0)
        return cby_root_fault(lock->root, claim->entry, "pass the lock on", error);
    return cby_bequest_tag(lock, cby_getenv(CBY_HELD_VARIABLE), error);
}

int cubby_lock_bequeath(cubby_lock *lock, const char **assignment, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, lock) < 0 || cby_require(&failure, assignment) < 0)
        return cby_deliver(NULL, failure, error);
    if (lock->assignment == NULL)
        (void)bequeath(lock, &failure);
    *assignment = lock->assignment;
    return cby_root_deliver(lock->root, failure, error);
}
