/* Starting child processes, and following their process groups. */
#ifndef CBY_OS_CHILD_H
#define CBY_OS_CHILD_H

#include "os/system.h"

#include <stdbool.h>
#include <sys/types.h>

#define CBY_MOST_CHILD_FDS 16

/*
 * Runs path without copying this process. The child has every signal blocked, and fds[i] as its
 * descriptor i.
 */
pid_t cby_spawn(const char *path, char *const *argv, char *const *environment, const int *fds,
                int count);

/* Gives a forked child the same descriptors. Those that it had may be gone, even on failure. */
int cby_move_descriptors(int *fds, int count);

/* Makes this process the parent of its orphaned descendants, where the system allows. */
void cby_adopt_orphans(void);

/* Whether pid has ended and is not yet reaped, where the system tells. */
bool cby_is_zombie(pid_t pid);

/* A path that runs this program again even if its file was replaced, or NULL. */
const char *cby_own_program(void);

/* Where there is no such path: the one that a process's program was run from. False if unknown. */
bool cby_program_path(pid_t pid, char *path, size_t size);

/* The file of the shared library that this code is in, or NULL in a static program. */
const char *cby_own_library(void);

/* Whether this process has ever had this many bytes in memory. */
bool cby_has_grown_to(long bytes);

#endif
