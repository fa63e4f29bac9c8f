/* Runs CMD under a lock. */
#ifndef CLI_CHILD_LOCK_H
#define CLI_CHILD_LOCK_H

#include "support/child.h"

#include <cubby.h>

/* The same, with the lock's descriptors and CUBBY_OWNER_DIED. */
struct ending child_run_holding(cubby_lock *lock, char **argv);

/* Lets go in the way that the ending calls for. Returns the status to exit with. */
int child_let_go(cubby_lock **lock, struct ending ending);

#endif
