/* How long an open root stays announced. tests/cli/root_split.bats has the users and mounts. */
#include "support/child.h"
#include "support/harness.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_strictly(const char *base, cubby_root **root)
{
    cubby_options *options;
    cubby_error *error = NULL;

    ck_assert(mkdir(base, 0700) == 0 || errno == EEXIST);
    assert_sys(setenv("XDG_RUNTIME_DIR", text("%s/%s", scratch_dir(), base), 1));
    assert_ok(cubby_options_new(&options, NULL));
    assert_ok(cubby_options_set_flags(options, CUBBY_OPTION_STRICT, NULL));

    int result = cubby_root_open("app", options, root, &error);

    ck_assert(result == 0 || cubby_error_reason(error) == CUBBY_REASON_SPLIT);
    cubby_error_free(&error);
    cubby_options_free(&options);
    return result;
}

static bool is_split(const char *base)
{
    cubby_root *root;
    int result = open_strictly(base, &root);

    cubby_root_close(&root);
    return result == -EACCES;
}

START_TEST(a_root_is_announced_until_its_last_handle_and_lock_have_gone)
{
    int before = count_descriptors();
    cubby_root *first, *second;
    cubby_lock *lock;

    assert_ok(open_strictly("one", &first));
    assert_ok(open_strictly("one", &second));
    assert_ok(cubby_lock_acquire(second, "x", 0, 0, &lock, NULL));
    cubby_root_close(&first);
    cubby_root_close(&second);
    ck_assert(is_split("two"));
    assert_ok(cubby_lock_release(&lock, NULL));
    ck_assert(!is_split("two"));
    ck_assert_int_eq(count_descriptors(), before);
}
END_TEST

START_TEST(a_child_that_closes_its_copy_leaves_the_announcement)
{
    cubby_root *root;

    assert_ok(open_strictly("one", &root));

    pid_t child = fork_child();

    if (child == 0) {
        cubby_root_close(&root);
        _exit(0);
    }
    ck_assert_int_eq(wait_for_child(child), 0);
    ck_assert(is_split("two"));
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_removed_root_counts_until_its_user_is_told)
{
    cubby_error *error = NULL;
    cubby_root *root;
    bool won;

    assert_ok(open_strictly("one", &root));
    assert_sys(rmdir("one/app"));
    ck_assert(is_split("one"));
    ck_assert_int_eq(cubby_flag_set(root, "x", &won, &error), -ESTALE);
    ck_assert(!is_split("one"));
    cubby_error_free(&error);
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_root_is_announced_until_its_last_handle_and_lock_have_gone);
    tcase_add_test(tests, a_child_that_closes_its_copy_leaves_the_announcement);
    tcase_add_test(tests, a_removed_root_counts_until_its_user_is_told);
}
