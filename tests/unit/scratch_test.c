/* Scratch directories, and what a cleaner does to them. */
#include "root/root.h"
#include "support/child.h"
#include "support/coord.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static cubby_scratch *fill_scratch(cubby_root *root)
{
    cubby_scratch *scratch;

    assert_ok(cubby_scratch_open(root, &scratch, NULL));
    assert_sys(mkdir(text("%s/inner", cubby_scratch_path(scratch)), 0700));
    write_file(text("%s/inner/file", cubby_scratch_path(scratch)), "data");
    link_if_possible(scratch_dir(), text("%s/out", cubby_scratch_path(scratch)));
    return scratch;
}

START_TEST(it_is_private_and_goes_with_its_content)
{
    cubby_root *root = open_root();
    cubby_scratch *scratch = fill_scratch(root);

    write_file("outside", "kept");
    ck_assert_uint_eq(mode_of(cubby_scratch_path(scratch)), 0700);
    assert_ok(cubby_scratch_close(&scratch, NULL));
    ck_assert_int_eq(count_entries(in_root("")), 0);
    ck_assert(exists("outside"));
    cubby_root_close(&root);
}
END_TEST

START_TEST(clean_collects_a_dead_one_and_spares_a_live_one)
{
    cubby_root *root = open_root();
    cubby_report *report;
    pid_t child = fork_child();

    if (child == 0 && fill_scratch(root) != NULL)
        (void)raise(SIGKILL);
    ck_assert_int_eq(wait_for_child(child), 128 + SIGKILL);

    cubby_scratch *live = fill_scratch(root);

    ck_assert_int_eq(count_entries(in_root("")), 2);
    assert_ok(cubby_root_clean(root, CUBBY_CLEAN_FORCE, &report, NULL));
    ck_assert_str_eq(cubby_report_next(report)->state, "removed");
    ck_assert_ptr_null(cubby_report_next(report));
    ck_assert_int_eq(count_entries(in_root("")), 1);
    ck_assert(exists(text("%s/inner/file", cubby_scratch_path(live))));
    cubby_report_free(&report);
    assert_ok(cubby_scratch_close(&live, NULL));
    cubby_root_close(&root);
}
END_TEST

static cubby_root *open_root_in(const char *domain)
{
    cubby_root *root = open_root();

    memcpy(root->domain, domain, strlen(domain) + 1);
    return root;
}

/* To another lock domain, a live directory looks just like this dead one. */
START_TEST(clean_collects_only_those_of_its_own_lock_domain)
{
    static const char *const domains[] = {"", "one", "two"};
    const char *makers = domains[_i / 3], *cleaners = domains[_i % 3];
    cubby_root *root = open_root_in(cleaners);
    cubby_report *report;
    pid_t child = fork_child();

    if (child == 0 && fill_scratch(open_root_in(makers)) != NULL)
        (void)raise(SIGKILL);
    ck_assert_int_eq(wait_for_child(child), 128 + SIGKILL);
    assert_ok(cubby_root_clean(root, CUBBY_CLEAN_FORCE, &report, NULL));
    ck_assert_str_eq(cubby_report_next(report)->state, makers == cleaners ? "removed" : "kept");
    ck_assert_int_eq(count_entries(in_root("")), makers != cleaners);
    cubby_report_free(&report);
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, it_is_private_and_goes_with_its_content);
    tcase_add_test(tests, clean_collects_a_dead_one_and_spares_a_live_one);
    tcase_add_loop_test(tests, clean_collects_only_those_of_its_own_lock_domain, 0, 9);
}
