/* Warnings about mistakes in a policy. */
#include "os/system.h"
#include "support/harness.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct heard {
    int count;
    char last[1024];
};

static void hear(void *context, cubby_severity severity, const cubby_error *warning)
{
    struct heard *heard = context;

    ck_assert_int_eq(severity, CUBBY_SEVERITY_WARNING);
    ck_assert_int_eq(cubby_error_reason(warning), CUBBY_REASON_INEFFECTIVE);
    heard->count++;
    (void)snprintf(heard->last, sizeof(heard->last), "%s", cubby_error_message(warning));
}

/* A rule is "*", or A, D or B and a path. */
static cubby_policy *policy_of(const char *const *rules)
{
    cubby_policy *policy;

    assert_ok(cubby_policy_new(&policy, NULL));
    for (; *rules != NULL; rules++) {
        assert_ok(**rules == '*'   ? cubby_policy_allow_all(policy, NULL)
                  : **rules == 'A' ? cubby_policy_allow(policy, *rules + 1, NULL)
                  : **rules == 'D' ? cubby_policy_deny(policy, *rules + 1, NULL)
                                   : cubby_policy_set_base(policy, *rules + 1, NULL));
    }
    return policy;
}

/* Expects this one warning, or none, and the same as an error when strict. */
static void assert_review(const char *const *rules, uint64_t flags, const char *warning)
{
    cubby_policy *policy = policy_of(rules);
    struct heard heard = {0};
    cubby_options *options;
    cubby_error *error = NULL;

    assert_ok(cubby_options_new(&options, NULL));
    cubby_options_set_reporter(options, hear, &heard);
    assert_ok(cubby_policy_review(policy, flags, options, &error));
    assert_ok(cubby_options_set_flags(options, CUBBY_OPTION_STRICT, NULL));
    ck_assert_int_eq(cubby_policy_review(policy, flags, options, &error), warning ? -EACCES : 0);
    ck_assert_msg(heard.count == (warning != NULL), "%d warnings: %s", heard.count, heard.last);
    if (warning != NULL) {
        assert_contains(heard.last, warning);
        ck_assert_int_eq(cubby_error_reason(error), CUBBY_REASON_INEFFECTIVE);
    }
    cubby_error_free(&error);
    cubby_options_free(&options);
    cubby_policy_free(&policy);
}

static const struct {
    const char *rules[5];
    const char *warning;
} reviews[] = {
    {{"A/w", "D/w/d", "B/w/b"}, NULL},
    {{"A/w", "A/w/a", "D/w/d", "D/w/d/e"}, NULL},
    {{"*", "D/etc", "B/w"}, NULL},
    {{"A/w", "D/wx"}, "/wx: this denied root is outside every allowed root"},
    {{"A/w", "D/w"}, "/w: this allowed root is wholly denied by the rule for /w;"},
    {{"A/w/a", "D/w"}, "/w/a: this allowed root is wholly denied by the rule for /w;"},
    {{"*", "D/"}, "/: this allowed root is wholly denied"},
    {{"A/w", "A/t", "A/w"}, "/w: this root is allowed more than once"},
    {{"A/w", "D/w/d", "D/w/d"}, "/w/d: this root is denied more than once"},
    {{"A/w", "B/wx"}, "/wx: the base is outside every allowed root"},
    {{"A/w", "D/w/d", "B/w/d/b"}, "/w/d/b: the base is wholly denied"},
    {{"D/w"}, "allows nothing"},
};

START_TEST(each_mistake_gets_one_warning)
{
    assert_review(reviews[_i].rules, 0, reviews[_i].warning);
}
END_TEST

static const struct {
    char letter;
    const char *name;
    const char *warning;
} on_disk[] = {
    {'A', "real/sub", NULL},
    {'D', "file", NULL},
    {'A', "gone", "this allowed root is missing"},
    {'D', "file/x", "this denied root is missing"},
    {'B', "gone", "the base is missing"},
    /* Windows stops here, since the rest need links. */
    {'A', "link", "is behind a symlink"},
    {'D', "link/sub", "/real/sub"},
    {'B', "loop", "loop of symlinks"},
};

START_TEST(the_disk_is_examined_on_request)
{
    const char *rules[] = {
        "*", text("%c%s/%s", on_disk[_i].letter, scratch_dir(), on_disk[_i].name), NULL};

    assert_sys(mkdir("real", 0700));
    assert_sys(mkdir("real/sub", 0700));
    link_if_possible("real", "link");
    link_if_possible("loop", "loop");
    write_file("file", "");
    assert_review(rules, 0, NULL);
    assert_review(rules, CUBBY_REVIEW_DISK, on_disk[_i].warning);
}
END_TEST

START_TEST(an_unknown_flag_is_refused)
{
    cubby_policy *policy = policy_of(reviews[0].rules);
    cubby_error *error = NULL;

    ck_assert_int_eq(cubby_policy_review(policy, 2, NULL, &error), -EINVAL);
    cubby_error_free(&error);
    cubby_policy_free(&policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_mistake_gets_one_warning, 0, COUNT(reviews));
    tcase_add_loop_test(tests, the_disk_is_examined_on_request, 0,
                        CBY_WINDOWS ? 5 : COUNT(on_disk));
    tcase_add_test(tests, an_unknown_flag_is_refused);
}
