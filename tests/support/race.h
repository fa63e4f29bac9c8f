/* What the programs that race processes and threads against each other share. */
#ifndef TESTS_RACE_H
#define TESTS_RACE_H

#include <cubby.h>
#include <stdatomic.h>
#include <sys/types.h>

/* A program's status when the library broke a promise. Any other failure is the test's own. */
#define RACE_BROKEN 3

/* Each prints a line and ends the process. */
_Noreturn void race_broken(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void race_cannot(const char *doing);

/* For a library call that has no cause to fail, and reports for itself. */
#define race_must(call) ((call) == 0 ? (void)0 : race_broken("%s failed", #call))

/* The N of an argument NAME=N, or 0 if there is none. */
long race_setting(char **argv, const char *name);

/* Zeroed memory that forked children share. */
void *race_share(size_t size);

/* Each thread has a sequence of its own. */
void race_seed(uint64_t seed);
unsigned race_random(unsigned bound);
void race_sleep(unsigned microseconds);
/* Sleeps a little in `percent` of calls, which widens a race whatever the load. Keeps errno. */
void race_dawdle(unsigned percent);

/* The C library's function of a name that the program defines too. */
void *race_replaced_function(const char *name);

/* A child that does not outlive its parent. */
pid_t race_fork(void);
/* Reaps a child, which must have succeeded, and otherwise ends as it did. */
void race_reap(pid_t child);

/* Breaks off when `progress` has stood still for a minute. Call it while waiting. */
void race_expect_progress(long progress);

/* The root of the app "race", wherever CUBBY_PARENT says. */
cubby_root *race_open_root(void);
/* Removes an entry that is meant to stay. */
void race_remove(const cubby_root *root, const char *entry);
/* The root must be empty. Removes and closes it. */
void race_close_empty_root(cubby_root **root);

#endif
