/*
 * What every program in tests/unit shares. A program defines add_tests; the harness supplies main.
 * Each test runs in a process of its own, in a fresh scratch directory that is its working
 * directory and its XDG_RUNTIME_DIR, under umask 022.
 */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "support/system.h"

#include <check.h>
#include <cubby.h>
#include <errno.h>
#include <string.h>
#include <sys/types.h>

void add_tests(TCase *tests);

/* False, having said why, if tests/bsd-rules/skipped lists the test for this system. */
bool applies_here(const char *test);

#undef tcase_add_loop_test
#undef tcase_add_test
#define tcase_add_loop_test(tests, test, start, end)                                               \
    (applies_here(#test) ? _tcase_add_test(tests, test, 0, 0, start, end) : (void)0)
#define tcase_add_test(tests, test) tcase_add_loop_test(tests, test, 0, 1)

/* Whether a test that needs root can run. If not it is "skipped", or fails with CUBBY_TEST_NO_SKIP.
 */
bool can_run_as_root(const char *test, const char *why);

#define add_root_loop_test(tests, test, count, why)                                                \
    (applies_here(#test) && can_run_as_root(#test, why)                                            \
         ? tcase_add_loop_test(tests, test, 0, count)                                              \
         : (void)0)
#define add_root_test(tests, test, why) add_root_loop_test(tests, test, 1, why)

#define COUNT(array) ((int)(sizeof(array) / sizeof(*(array))))

/* Fails the test unless a library call returns 0, or a system call does not return -1. */
#define assert_ok(call) ck_assert_int_eq(call, 0)
#define assert_sys(call) ck_assert_msg((call) != -1, "%s: errno %d", #call, errno)
#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "'%s' lacks '%s'", text, part)

/* The scratch directory's absolute path. */
const char *scratch_dir(void);
/* The relative path of an entry in the root of "app", or for "", of that root. */
const char *in_root(const char *name);
/* Formats into storage that lasts for the next 63 calls. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Adds a symbolic link that the test can do without, as it must on Windows. */
void link_if_possible(const char *target, const char *path);
void write_file(const char *path, const char *content);
bool exists(const char *path);
/* Permission, set-id and sticky bits, without following a link. */
unsigned mode_of(const char *path);
int count_entries(const char *path);
int count_descriptors(void);

/* Drops root for good; the group is the same number. */
void become_user(uid_t uid);
/* Mounts made from here on end with the test. */
void enter_mount_namespace(void);
/* The status of a child as a shell would give it. */
int wait_for_child(pid_t pid);

#endif
