/* Passes a held lock to CMD, and releases it according to how CMD ended. */
#include "support/child_lock.h"

#include "os/system.h"
#include "support/exit_status.h"
#include "support/message.h"

#include <stdlib.h>

#define OWNER_DIED "CUBBY_OWNER_DIED"

static struct child_result run_with_news(const cubby_lock *lock, char **argv)
{
    if (child_setenv(OWNER_DIED, cubby_lock_owner_died(lock) ? "1" : NULL) < 0)
        return (struct child_result){cli_fail_errno("cannot set the environment"), CHILD_NEVER_RAN};
    return child_run(argv);
}

struct child_result child_run_locked(cubby_lock *lock, char **argv)
{
    cubby_error *error = NULL;
    const char *assignment;

    if (cubby_lock_bequeath(lock, &assignment, &error) < 0)
        return (struct child_result){cli_fail(&error), CHILD_NEVER_RAN};
    if (putenv((char *)assignment) != 0)
        return (struct child_result){cli_fail_errno("cannot set the environment"), CHILD_NEVER_RAN};

    struct child_result result = run_with_news(lock, argv);

    /* Unset CUBBY_HELD: putenv kept a pointer to a string that is freed with the lock. */
    (void)child_setenv("CUBBY_HELD", NULL);
    return result;
}

struct child_result child_run_file_locked(cubby_lock *lock, char **argv)
{
    return CBY_WINDOWS ? run_with_news(lock, argv) : child_run_locked(lock, argv);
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
