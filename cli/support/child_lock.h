/* Runs CMD under a lock. */
#ifndef CLI_CHILD_LOCK_H
#define CLI_CHILD_LOCK_H

#include "support/child.h"

#include <cubby.h>

/* Like child_run, but CMD inherits the lock's descriptors and gets CUBBY_OWNER_DIED. */
struct child_result child_run_locked(cubby_lock *lock, char **argv);

/* The same for a lock on a file, which no process can inherit on Windows. */
struct child_result child_run_file_locked(cubby_lock *lock, char **argv);

/* Releases the lock, or abandons it if CMD was killed. Returns the status to exit with. */
int child_release_lock(cubby_lock **lock, struct child_result result);

#endif
