/* Building a policy, and its decisions, through the public interface. */
#include "support/harness.h"

static cubby_policy *workspace_policy(void)
{
    cubby_policy *policy;

    assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(cubby_policy_allow(policy, "/w", NULL));
    assert_ok(cubby_policy_allow(policy, "/w/a", NULL));
    assert_ok(cubby_policy_allow(policy, "/t/s", NULL));
    assert_ok(cubby_policy_deny(policy, "/w/.git", NULL));
    return policy;
}

static void assert_decides(const cubby_policy *policy, const char *input, cubby_decision expected)
{
    cubby_decision *decision;

    assert_ok(cubby_policy_decide(policy, input, strlen(input), &decision, NULL));
    ck_assert_int_eq(decision->verdict, expected.verdict);
    ck_assert_pstr_eq(decision->path, expected.path);
    ck_assert_pstr_eq(decision->root, expected.root);
    ck_assert_pstr_eq(decision->rel, expected.rel);
    cubby_decision_free(&decision);
    ck_assert_ptr_null(decision);
}

#define ALLOWED(path, root, rel) ((cubby_decision){CUBBY_VERDICT_ALLOW, path, root, rel})
#define DENIED(path) ((cubby_decision){CUBBY_VERDICT_DENY, path, NULL, NULL})
#define REJECTED(why) ((cubby_decision){CUBBY_VERDICT_REJECT_##why, NULL, NULL, NULL})

START_TEST(whole_segments_decide)
{
    cubby_policy *policy = workspace_policy();

    assert_decides(policy, "/w", ALLOWED("/w", "/w", "."));
    assert_decides(policy, "a/b", ALLOWED("/w/a/b", "/w", "a/b"));
    assert_decides(policy, "/t/s/x/", ALLOWED("/t/s/x", "/t/s", "x"));
    assert_decides(policy, ".gitignore", ALLOWED("/w/.gitignore", "/w", ".gitignore"));
    assert_decides(policy, "\xff", ALLOWED("/w/\xff", "/w", "\xff"));
    assert_decides(policy, "/wx", DENIED("/wx"));
    assert_decides(policy, "/t", DENIED("/t"));
    assert_decides(policy, "/w/..", DENIED("/"));
    assert_decides(policy, ".git", DENIED("/w/.git"));
    assert_decides(policy, "a/..//.git/x", DENIED("/w/.git/x"));
    assert_decides(policy, "../w/a", REJECTED(ESCAPES));
    assert_decides(policy, "", REJECTED(EMPTY));
    cubby_policy_free(&policy);
}
END_TEST

START_TEST(everything_is_the_last_root_and_the_last_base)
{
    cubby_policy *policy;

    assert_ok(cubby_policy_new(&policy, NULL));
    assert_decides(policy, "a", DENIED("/a"));
    assert_ok(cubby_policy_allow_all(policy, NULL));
    assert_decides(policy, "a", ALLOWED("/a", "/", "a"));
    assert_decides(policy, "/", ALLOWED("/", "/", "."));
    assert_ok(cubby_policy_allow(policy, "/w", NULL));
    assert_decides(policy, "a", ALLOWED("/w/a", "/w", "a"));
    assert_ok(cubby_policy_set_base(policy, "/w/b", NULL));
    assert_decides(policy, "a", ALLOWED("/w/b/a", "/w", "b/a"));
    assert_decides(policy, "../a", REJECTED(ESCAPES));
    assert_ok(cubby_policy_set_base(policy, "/", NULL));
    assert_decides(policy, "a", ALLOWED("/a", "/", "a"));
    assert_ok(cubby_policy_deny(policy, "/", NULL));
    assert_decides(policy, "/w/a", DENIED("/w/a"));
    cubby_policy_free(&policy);
}
END_TEST

START_TEST(a_decision_outlives_its_policy_and_heeds_the_length)
{
    cubby_policy *policy = workspace_policy();
    cubby_decision *whole, *part;

    assert_ok(cubby_policy_decide(policy, "a\0b", 3, &whole, NULL));
    assert_ok(cubby_policy_decide(policy, "ab", 1, &part, NULL));
    cubby_policy_free(&policy);
    ck_assert_int_eq(whole->verdict, CUBBY_VERDICT_REJECT_NUL);
    ck_assert_str_eq(part->root, "/w");
    ck_assert_str_eq(part->rel, "a");
    cubby_decision_free(&whole);
    cubby_decision_free(&part);
}
END_TEST

static const char *const bad_roots[][2] = {
    {"/x/", "'/x'"},     {"//x", "'/x'"},   {"/x/./y", "'/x/y'"},
    {"/x/..", "'/'"},    {"x", "absolute"}, {".", "absolute"},
    {"~/x", "absolute"}, {"", "empty"},     {NULL, "NULL"},
};

START_TEST(a_root_that_is_not_canonical_is_refused_and_changes_nothing)
{
    int (*const setters[])(cubby_policy *, const char *, cubby_error **) = {
        cubby_policy_allow, cubby_policy_deny, cubby_policy_set_base};
    cubby_policy *policy = workspace_policy();
    cubby_error *error = NULL;

    for (int i = 0; i < COUNT(setters); i++) {
        ck_assert_int_eq(setters[i](policy, bad_roots[_i][0], &error), -EINVAL);
        ck_assert_int_eq(cubby_error_reason(error), CUBBY_REASON_INVALID);
        assert_contains(cubby_error_message(error), bad_roots[_i][1]);
        cubby_error_free(&error);
    }
    assert_decides(policy, "a", ALLOWED("/w/a", "/w", "a"));
    assert_decides(policy, "/x/y", DENIED("/x/y"));
    cubby_policy_free(&policy);
}
END_TEST

START_TEST(allowing_everything_must_be_said)
{
    cubby_policy *policy = workspace_policy();
    cubby_error *error = NULL;

    ck_assert_int_eq(cubby_policy_allow(policy, "/", &error), -EINVAL);
    assert_contains(cubby_error_message(error), "cubby_policy_allow_all");
    cubby_error_free(&error);
    cubby_policy_free(&policy);
}
END_TEST

START_TEST(a_failed_call_leaves_no_decision)
{
    cubby_decision stale = ALLOWED("/w", "/w", "."), *decision = &stale;
    cubby_error *error = NULL;

    ck_assert_int_eq(cubby_policy_decide(NULL, "a", 1, &decision, &error), -EINVAL);
    ck_assert_ptr_null(decision);
    cubby_error_free(&error);
    cubby_decision_free(&decision);
    cubby_decision_free(NULL);
    cubby_policy_free(NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, whole_segments_decide);
    tcase_add_test(tests, everything_is_the_last_root_and_the_last_base);
    tcase_add_test(tests, a_decision_outlives_its_policy_and_heeds_the_length);
    tcase_add_loop_test(tests, a_root_that_is_not_canonical_is_refused_and_changes_nothing, 0,
                        COUNT(bad_roots));
    tcase_add_test(tests, allowing_everything_must_be_said);
    tcase_add_test(tests, a_failed_call_leaves_no_decision);
}
