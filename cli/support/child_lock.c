/* Passes a held lock to CMD, and releases it according to how CMD ended. */
#include "support/child_lock.h"

#include "support/exit_status.h"
#include "support/message.h"

#include <stdlib.h>

#define OWNER_DIED "CUBBY_OWNER_DIED"

struct ending child_run_holding(cubby_lock *lock, char **argv)
{
    cubby_error *error = NULL;
    const char *assignment;

    if (cubby_lock_bequeath(lock, &assignment, &error) < 0)
        return (struct ending){cli_fail(&error), CHILD_NEVER_RAN};
    if (putenv((char *)assignment) != 0 ||
        (cubby_lock_owner_died(lock) ? setenv(OWNER_DIED, "1", 1) : unsetenv(OWNER_DIED)) < 0)
        return (struct ending){cli_fail_errno("cannot set the environment"), CHILD_NEVER_RAN};

    struct ending ending = child_run(argv);

    /* The assignment ends with the lock. */
    (void)unsetenv("CUBBY_HELD");
    return ending;
}

int child_let_go(cubby_lock **lock, struct ending ending)
{
    /* News of a death that no command has heard is passed on to the next holder. */
    bool died =
        ending.how == CHILD_DIED || (ending.how == CHILD_NEVER_RAN && cubby_lock_owner_died(*lock));
    cubby_error *error = NULL;

    if ((died ? cubby_lock_abandon(lock, &error) : cubby_lock_release(lock, &error)) == 0)
        return ending.status;

    int status = cli_fail(&error);

    return ending.status != EXIT_YES ? ending.status : status;
}
