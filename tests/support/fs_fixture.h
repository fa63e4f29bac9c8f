/* What the tests of confined access share. Each runs once for every resolver. */
#ifndef TESTS_FS_FIXTURE_H
#define TESTS_FS_FIXTURE_H

#include "os/system.h"
#include "support/harness.h"
#include "support/seccomp_filter.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define add_fs_test(tests, test) tcase_add_loop_test(tests, test, 0, resolvers_here())
#define add_root_fs_test(tests, test, why) add_root_loop_test(tests, test, resolvers_here(), why)

/* The handle on "in", with options that count refusals and warnings. They end with the test. */
extern cubby_dir *dir;
extern cubby_options *options;
extern cubby_error *failure;
extern int audited, warned;
extern const char *audited_operation;

/* Installs the filter, makes in/file, in/sub/file and outside/secret, and opens dir. */
void fs_begin(int resolver, uint64_t flags);
/* Opens dir again, with other option flags. */
void fs_reopen(uint64_t flags);
/* Checks that outside is as it was and that no descriptor or temporary is left. */
void fs_end(void);

/* As root, hands the scratch directory to another uid and becomes it, so that modes count. */
void fs_drop_privilege(void);

/* call passes &failure. */
#define assert_fails(call, code, why) check_failure(#call, __LINE__, call, code, CUBBY_REASON_##why)
void check_failure(const char *call, int line, int result, int code, cubby_reason reason);

/* A short file's content, read without cubby. */
const char *content_of(const char *path);
#define assert_content(path, expected) ck_assert_str_eq(content_of(path), expected)

/* Opens and closes. */
int try_open(cubby_dir *handle, const char *path, uint64_t flags);
int write_text(cubby_dir *handle, const char *path, const char *content);

#endif
