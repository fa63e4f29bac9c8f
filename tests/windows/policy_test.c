/* The policy's decisions on Windows's paths. Shares appear as text only, and none is opened. */
#include "fs_support.h"
#include "policy/policy.h"

#include <ctype.h>

#define SEED UINT64_C(0x18)
#define POLICIES 200
#define INPUTS 200

static cubby_policy *policy;

static void allow(const char *root)
{
    if (policy == NULL)
        assert_ok(cubby_policy_new(&policy, NULL));
    assert_ok(root != NULL ? cubby_policy_allow(policy, root, NULL)
                           : cubby_policy_allow_all(policy, NULL));
}

static void restrict_by(const char *rule, uint64_t flags)
{
    assert_ok(cubby_policy_restrict(policy, rule, flags, NULL));
}

/* "PATH ROOT REL" if writing is allowed, and otherwise the verdict's word. */
static const char *answer(const char *input)
{
    static const char *const words[] = {"deny", "allow", "empty", "nul", "escapes", "read-only"};
    cubby_decision *decision;

    assert_ok(
        cubby_policy_check(policy, input, strlen(input), CUBBY_CHECK_WRITE, NULL, &decision, NULL));

    const char *result = decision->verdict == CUBBY_VERDICT_ALLOW
                             ? text("%s %s %s", decision->path, decision->root, decision->rel)
                             : words[decision->verdict];

    cubby_decision_free(&decision);
    return result;
}

#define assert_answer(input, expected) ck_assert_str_eq(answer(input), expected)

START_TEST(roots_are_taken_as_tools_print_them)
{
    allow("c:/w");
    allow("\\\\server\\share\\w");
    allow("\\\\?\\D:\\");
    allow("\\\\?\\UNC\\server\\all\\");
    assert_answer("a\\b/c", "C:\\w\\a\\b\\c C:\\w a/b/c");
    assert_answer("C:\\w", "C:\\w C:\\w .");
    assert_answer("C:\\..\\..\\w\\a", "C:\\w\\a C:\\w a");
    assert_answer("d:\\a\\..\\..", "D:\\ D:\\ .");
    assert_answer("D:/a", "D:\\a D:\\ a");
    assert_answer("//SERVER/Share/../w/a", "\\\\server\\share\\w\\a \\\\server\\share\\w a");
    assert_answer("\\\\server\\all", "\\\\server\\all \\\\server\\all .");
    assert_answer("\\\\server\\other\\..\\share\\w", "deny");
    assert_answer("\\\\server\\..\\server\\share\\w", "deny");
    assert_answer("E:\\..\\C:\\w", "deny");
    assert_answer("C:\\wx", "deny");
    assert_answer("..\\w\\a", "escapes");
    assert_answer("", "empty");
}
END_TEST

START_TEST(a_root_that_could_mislead_is_refused)
{
    static const char *const cases[][2] = {
        {"w", "a drive or a share"},       {"\\w", "a drive or a share"},
        {"/C:/w", "a drive or a share"},   {"C:", "a drive or a share"},
        {"C:w", "a drive or a share"},     {"\\\\server", "a drive or a share"},
        {"\\\\.\\C:\\w", "or a share"},    {"C:\\w\\", "spelled 'C:/w'"},
        {"C:\\w\\..", "spelled 'C:/'"},    {"C:\\w\\secret.", "ends in a dot"},
        {"C:\\w\\a:b", "reserved"},        {"C:\\w\\*.pem", "reserved"},
        {"C:\\w\\nul", "is a device"},     {"C:\\w\\\xff", "not UTF-8"},
        {"\\\\server\\..\\w", "in a dot"},
    };

    allow("C:\\w");
    for (int i = 0; i < COUNT(cases); i++) {
        assert_refused(cubby_policy_allow(policy, cases[i][0], &error), EINVAL, cases[i][1]);
        assert_refused(cubby_policy_deny(policy, cases[i][0], &error), EINVAL, cases[i][1]);
        assert_refused(cubby_policy_set_base(policy, cases[i][0], &error), EINVAL, cases[i][1]);
    }
}
END_TEST

START_TEST(an_input_that_is_not_plainly_relative_or_absolute_is_rejected)
{
    static const char *const inputs[] = {
        "C:",
        "C:a",
        "\\w\\a",
        "/w/a",
        "/C:/w/a",
        "\\\\?\\C:\\w\\a",
        "\\\\.\\C:\\w",
        "\\??\\C:\\w\\a",
        "//?/C:/w/a",
        "\\\\server",
        "/UNC:/server/share",
    };

    allow("C:\\w");
    allow(NULL);
    for (int i = 0; i < COUNT(inputs); i++)
        assert_answer(inputs[i], "escapes");
}
END_TEST

START_TEST(allowing_all_means_each_drive_and_no_share)
{
    allow(NULL);
    restrict_by("/Windows", CUBBY_RULE_GLOB);
    assert_answer("e:\\a", "E:\\a E:\\ a");
    assert_answer("E:\\a\\windows", "E:\\a\\windows E:\\ a/windows");
    assert_answer("E:\\WINDOWS\\a", "deny");
    assert_answer("\\\\server\\share\\a", "deny");
    assert_answer("a", "escapes");
}
END_TEST

START_TEST(rules_fold_widely_and_roots_narrowly)
{
    allow("C:\\Caf\u00e9");
    allow("C:\\stra\u00dfe");
    allow("C:\\i");
    restrict_by("c:\\CAF\u00c9\\Secret", 0);
    restrict_by(".env", CUBBY_RULE_GLOB);
    restrict_by("*.Lock", CUBBY_RULE_GLOB | CUBBY_RULE_READ_ONLY);
    assert_answer("c:\\CAF\u00c9\\Ab", "C:\\Caf\u00e9\\Ab C:\\Caf\u00e9 Ab");
    assert_answer("C:\\STRASSE\\a", "deny");
    assert_answer("C:\\Cafe\u0301\\a", "deny");
    assert_answer("C:\\\u0131\\a", "deny");
    assert_answer("sECRET\\a", "deny");
    assert_answer("secret\\..\u200b\\a", "deny");
    assert_answer("a\\.ENV", "deny");
    assert_answer("a.LOCK", "read-only");
}
END_TEST

START_TEST(a_name_that_may_be_short_is_denied_where_a_rule_could_mean_it)
{
    allow("C:\\Users\\RUNNER~1\\w");
    restrict_by("C:\\Users\\runneradmin\\w\\secrets-kept", 0);
    restrict_by("C:\\Users\\RUNNER~1\\w\\PRIVAT~1", 0);
    restrict_by("C:\\Users\\Other", 0);
    assert_answer("secrets-kept", "deny");
    assert_answer("SECRET~1\\a", "deny");
    assert_answer("SECR~ABC", "deny");
    assert_answer("private-keys", "deny");
    assert_contains(answer("a~1.txt"), " a~1.txt");
    restrict_by(".git", CUBBY_RULE_GLOB | CUBBY_RULE_READ_ONLY);
    assert_answer("a\\GIT~1\\config", "read-only");
    assert_contains(answer("a\\backup.c~"), " a/backup.c~");
    assert_contains(answer("a\\~$draft.docx"), " a/~$draft.docx");
}
END_TEST

START_TEST(a_pattern_that_is_spelled_as_a_path_is_refused)
{
    allow("C:\\w");
    assert_refused(cubby_policy_restrict(policy, "keys\\*.pem", CUBBY_RULE_GLOB, &error), EINVAL,
                   "write '/' between names");
    assert_refused(cubby_policy_restrict(policy, "C:/w/.env", CUBBY_RULE_GLOB, &error), EINVAL,
                   "starts with a drive");
    restrict_by("\\#a", CUBBY_RULE_GLOB);
    restrict_by("[[]b]", CUBBY_RULE_GLOB);
    assert_answer("#a", "deny");
    assert_answer("[b]", "deny");
}
END_TEST

START_TEST(a_review_folds_case_and_names_roots_as_they_were_given)
{
    cubby_options *options = strict_options(0);

    allow("C:\\Work");
    restrict_by("c:\\WORK\\Secret", 0);
    assert_ok(cubby_policy_set_base(policy, "C:\\work\\a", NULL));
    assert_ok(cubby_policy_review(policy, 0, options, NULL));
    allow("C:\\work\\secret\\Deep");
    assert_refused(cubby_policy_review(policy, 0, options, &error), EACCES,
                   "C:/work/secret/Deep: ");
    assert_refused(cubby_policy_review(policy, 0, options, &error), EACCES,
                   "rule for C:/WORK/Secret;");
}
END_TEST

static uint64_t state = SEED;

static unsigned below(int limit)
{
    state = state * UINT64_C(6364136223846793005) + 1;
    return (unsigned)(state >> 33) % (unsigned)limit;
}

/* In lower case, with a slash before each name. */
static const char *some_names(unsigned most, bool with_dots)
{
    static const char *const names[] = {"a", "ab", "b.c", "w", ".", "..", "..", ""};
    char path[128] = "";

    for (unsigned left = 1 + below((int)most); left > 0; left--)
        (void)stpcpy(stpcpy(strchr(path, '\0'), "/"), names[below(with_dots ? COUNT(names) : 4)]);
    return text("%s", path);
}

/* The same path on Windows, with either slash and in any case. */
static const char *respelled(const char *volume, const char *path)
{
    char *copy = (char *)text("%s%s", volume, path);

    for (char *at = copy; *at != '\0'; at++) {
        if (below(2) == 0)
            *at = (char)(*at == '/' ? '\\' : toupper(*at));
    }
    return copy;
}

/* Gives the policy random rules, and the same ones to a policy in Unix's terms. */
static void make_policies(const char *volume, cubby_policy *twin)
{
    static const char *const patterns[] = {"ab", "/a/w", "*.c", "w/**/a", "w/"};
    const char *root = some_names(2, false);
    cubby_error *error = NULL;

    allow(respelled(volume, root));
    assert_ok(cby_roots_add(&twin->allowed, root, &error));
    for (unsigned left = below(4); left > 0; left--) {
        uint64_t flags = below(2) * CUBBY_RULE_READ_ONLY;
        struct cby_rules *rules = flags != 0 ? &twin->read_only : &twin->denied;
        const char *rule = text("%s%s", root, some_names(2, false));

        if (below(2) == 0) {
            restrict_by(respelled(volume, rule), flags);
            assert_ok(cby_roots_add(&rules->roots, rule, &error));
        } else {
            rule = patterns[below(COUNT(patterns))];
            restrict_by(rule, flags | CUBBY_RULE_GLOB);
            assert_ok(cby_rules_add_glob(rules, rule, false, &error));
        }
    }
}

static void assert_poison_is_refused(const char *input)
{
    static const char *const poisons[] = {"nul", "COM1.txt", "x:y", "x::$DATA", "x.",
                                          "x ",  "...",      "x?",  "\xc0\xaf", "x\r"};
    const char *poison = poisons[below(COUNT(poisons))];

    assert_answer(text("%s\\%s%s", input, poison, below(2) == 0 ? "\\.." : ""), "deny");
}

/* Returns the verdict. Windows's own normaliser must agree on the path. */
static cubby_verdict compare(const char *volume, const cubby_policy *twin)
{
    const char *names = some_names(5, true), *root = twin->allowed.items[0].text;
    bool is_relative = below(3) == 0 && names[1] != '/' && names[1] != '\0';
    const char *path = is_relative ? names + 1 : text("%s%s", below(4) > 0 ? root : "", names);
    const char *input = respelled(is_relative ? "" : volume, path);
    cubby_decision *ours, *proven;
    cubby_error *error = NULL;

    assert_ok(
        cubby_policy_check(policy, input, strlen(input), CUBBY_CHECK_WRITE, NULL, &ours, NULL));
    assert_ok(cby_policy_decide(twin, path, strlen(path), &proven, NULL, &error));
    cby_policy_decide_write(twin, proven);

    cubby_verdict verdict = ours->verdict;

    ck_assert_msg(verdict == proven->verdict, "%s: %d, not %d", input, verdict, proven->verdict);
    if (verdict == CUBBY_VERDICT_ALLOW) {
        ck_assert_msg(_stricmp(ours->rel, proven->rel) == 0, "%s: %s", input, ours->rel);
        assert_poison_is_refused(input);
    }
    if (verdict == CUBBY_VERDICT_ALLOW && !is_relative && volume[1] == ':')
        ck_assert_msg(_stricmp(absolute(text("%s\\.", input)), ours->path) == 0, "%s", input);
    cubby_decision_free(&ours);
    cubby_decision_free(&proven);
    return verdict;
}

START_TEST(a_path_is_judged_as_the_proven_rules_judge_its_unix_twin)
{
    int counts[CUBBY_VERDICT_READ_ONLY + 1] = {0};

    for (int i = 0; i < POLICIES; i++) {
        const char *volume = i % 2 == 0 ? "c:" : "//server/share";
        cubby_policy twin = {0};

        make_policies(volume, &twin);
        for (int j = 0; j < INPUTS; j++)
            counts[compare(volume, &twin)]++;
        cby_policy_clear(&twin);
        cubby_policy_free(&policy);
    }
    ck_assert(counts[CUBBY_VERDICT_ALLOW] > 1000 && counts[CUBBY_VERDICT_DENY] > 1000 &&
              counts[CUBBY_VERDICT_READ_ONLY] > 1000 &&
              counts[CUBBY_VERDICT_REJECT_ESCAPES] > 1000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, roots_are_taken_as_tools_print_them);
    tcase_add_test(tests, a_root_that_could_mislead_is_refused);
    tcase_add_test(tests, an_input_that_is_not_plainly_relative_or_absolute_is_rejected);
    tcase_add_test(tests, allowing_all_means_each_drive_and_no_share);
    tcase_add_test(tests, rules_fold_widely_and_roots_narrowly);
    tcase_add_test(tests, a_name_that_may_be_short_is_denied_where_a_rule_could_mean_it);
    tcase_add_test(tests, a_pattern_that_is_spelled_as_a_path_is_refused);
    tcase_add_test(tests, a_review_folds_case_and_names_roots_as_they_were_given);
    tcase_add_test(tests, a_path_is_judged_as_the_proven_rules_judge_its_unix_twin);
}
