/*
 * The only fork and kill that tests use. Given the -1 of a failed fork, kill(2) signals every
 * process, and given the pid of a child that was reaped, it may signal a stranger.
 */
#ifndef TESTS_CHILD_H
#define TESTS_CHILD_H

#include <sys/types.h>

/* When either function fails, it prints a line and ends the process with this status. */
#define CHILD_FAILURE 70

/* Returns 0 in the child and its pid in the parent, never -1. */
pid_t fork_child(void);

/* Fails, having signalled nothing, unless pid is a child of this process that is not yet reaped. */
void signal_child(pid_t pid, int signal_number);

#endif
