/* Running CMD. */
#ifndef CLI_CHILD_H
#define CLI_CHILD_H

#include <cubby.h>

struct ending {
    int status; /* to exit with */
    enum {
        CHILD_NEVER_RAN,
        CHILD_EXITED,
        CHILD_DIED
    } how;
};

/* Runs argv in our process group, passes signals on to it, and waits. */
struct ending child_run(char **argv);

/* The same, with the lock's descriptors and CUBBY_OWNER_DIED. */
struct ending child_run_holding(cubby_lock *lock, char **argv);

/* Lets go in the way that the ending calls for. Returns the status to exit with. */
int child_let_go(cubby_lock **lock, struct ending ending);

#endif
