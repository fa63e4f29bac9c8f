/* Passes a held lock to CMD, and releases it according to how CMD ended. */
#include "support/child_lock.h"

#include "support/exit_status.h"
#include "support/message.h"

#include <stdlib.h>

#define OWNER_DIED "CUBBY_OWNER_DIED"

struct child_result child_run_locked(cubby_lock *lock, char **argv)
{
    cubby_error *error = NULL;
    const char *assignment;

    if (cubby_lock_bequeath(lock, &assignment, &error) < 0)
        return (struct child_result){cli_fail(&error), CHILD_NEVER_RAN};
    if (putenv((char *)assignment) != 0 ||
        (cubby_lock_owner_died(lock) ? setenv(OWNER_DIED, "1", 1) : unsetenv(OWNER_DIED)) < 0)
        return (struct child_result){cli_fail_errno("cannot set the environment"), CHILD_NEVER_RAN};

    struct child_result result = child_run(argv);

    /* Unset CUBBY_HELD: putenv kept a pointer to a string that is freed with the lock. */
    (void)unsetenv("CUBBY_HELD");
    return result;
}

int child_release_lock(cubby_lock **lock, struct child_result result)
{
    /*
     * If CMD never ran, nothing has seen that the last holder died. Abandon the lock, so that the
     * next holder sees it.
     */
    bool died =
        result.how == CHILD_DIED || (result.how == CHILD_NEVER_RAN && cubby_lock_owner_died(*lock));
    cubby_error *error = NULL;

    if ((died ? cubby_lock_abandon(lock, &error) : cubby_lock_release(lock, &error)) == 0)
        return result.status;

    int status = cli_fail(&error);

    return result.status != EXIT_YES ? result.status : status;
}
