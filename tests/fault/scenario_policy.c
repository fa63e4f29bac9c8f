/* The path policy. A fault must not drop a rule. */
#include "fault/scenario.h"

static cubby_policy *policy;

static void expect_verdict(const char *input, cubby_verdict verdict)
{
    cubby_decision *decision;

    INSIST(decision == NULL, cubby_policy_decide, policy, input, strlen(input), &decision);
    EXPECT(decision->verdict == verdict);
    cubby_decision_free(&decision);
}

static void deciding(void)
{
    INSIST(policy == NULL, cubby_policy_new, &policy);
    /* Enough to make every table grow. */
    for (int i = 0; i < 20; i++)
        INSIST(true, cubby_policy_allow, policy, text("/w/%d", i));
    INSIST(true, cubby_policy_deny, policy, "/w/0/.git");
    INSIST(true, cubby_policy_set_base, policy, "/w");
    INSIST_ON(-EINVAL, true, cubby_policy_allow, policy, "/w/../x");
    for (int i = 0; i < 20; i += 4)
        expect_verdict(text("%d/f", i), CUBBY_VERDICT_ALLOW);
    expect_verdict("/x", CUBBY_VERDICT_DENY);
    INSIST(true, cubby_policy_allow_all, policy);
    expect_verdict("0/.git/config", CUBBY_VERDICT_DENY);
    cubby_policy_free(&policy);
}

/* One denied root is spelled through a link, and so has a second name. */
static void make_policy(void)
{
    make_tree("w/ w/alias>real w/f=abc w/in/ w/real/ w/real/key=secret");
    MUST(cubby_policy_new(&policy, NULL));
    MUST(cubby_policy_allow(policy, here("w"), NULL));
    MUST(cubby_policy_allow(policy, here("w/in"), NULL));
    MUST(cubby_policy_deny(policy, here("w/alias/key"), NULL));
    MUST(cubby_policy_deny(policy, here("w/in/.git"), NULL));
}

static void reviewing(void)
{
    make_policy();
    MUST(cubby_policy_deny(policy, here("elsewhere"), NULL));
    INSIST(true, cubby_policy_review, policy, CUBBY_REVIEW_DISK, NULL);
    EXPECT(strstr(heard(), "alias/key: ") != NULL && strstr(heard(), "elsewhere: ") != NULL);
    cubby_policy_free(&policy);
}

static void opening_files(void)
{
    int fd;

    make_policy();
    /* A link that the process may not read gives no second name, and that is no fault. */
    pretend.truly_denied = "*/w/alias";
    INSIST(fd == -1, cubby_policy_open_file, policy, "f", 0, 0, NULL, &fd);
    MUST(close(fd));
    INSIST_ON(-EACCES, fd == -1, cubby_policy_open_file, policy, "real/key", 0, 0, NULL, &fd);
    cubby_policy_free(&policy);
}

static void opening_directories(void)
{
    cubby_dir *dir;

    make_policy();
    INSIST(dir == NULL, cubby_policy_open_dir, policy, "in", NULL, &dir);
    INSIST_ON(-EACCES, true, cubby_dir_mkdir, dir, ".git", 0, 0);
    expect_tree("w/in", "");
    cubby_dir_close(&dir);
    cubby_policy_free(&policy);
}

static void restricting(void)
{
    MUST(cubby_policy_new(&policy, NULL));
    MUST(cubby_policy_allow(policy, "/w", NULL));
    INSIST(true, cubby_policy_restrict, policy, "**/a-rather-long-name.[ch]", CUBBY_RULE_GLOB);
    INSIST(true, cubby_policy_restrict, policy, "/w/docs", CUBBY_RULE_READ_ONLY);
    INSIST_ON(-EINVAL, true, cubby_policy_restrict, policy, "a[", CUBBY_RULE_GLOB);
    expect_verdict("x/a-rather-long-name.c", CUBBY_VERDICT_DENY);
    cubby_policy_free(&policy);
}

static cubby_dir *open_with_pattern(const char *entries, const char *pattern, uint64_t flags)
{
    cubby_dir *dir;

    make_tree(entries);
    MUST(cubby_policy_new(&policy, NULL));
    MUST(cubby_policy_allow(policy, here("w"), NULL));
    MUST(cubby_policy_restrict(policy, pattern, CUBBY_RULE_GLOB | flags, NULL));
    MUST(cubby_policy_open_dir(policy, ".", NULL, &dir, NULL));
    cubby_policy_free(&policy);
    return dir;
}

static void searching_a_tree(void)
{
    cubby_dir *dir = open_with_pattern("w/ w/a/ w/a/b/ w/a/b/k/", "k/", CUBBY_RULE_READ_ONLY);

    INSIST_ON(-EACCES, true, cubby_dir_rmdir, dir, "a/b/k");
    INSIST_ON(-EACCES, true, cubby_dir_rename, dir, "a", dir, "c", 0);
    INSIST_ON(-EACCES, true, cubby_dir_remove_tree, dir, "a");
    expect_tree("w", "a/ a/b/ a/b/k/");
    cubby_dir_close(&dir);
}

static void folding(void)
{
    cubby_dir *dir = open_with_pattern("w/ w/a/ w/a/\xc3\x89=abc", "\xc3\xa9", 0);
    cubby_stat status;

    INSIST(true, cubby_dir_stat, dir, "a/\xc3\x89", &status);
    pretend.on_fuse = true;
    INSIST_ON(-EACCES, true, cubby_dir_stat, dir, "a/\xc3\x89", &status);
    cubby_dir_close(&dir);
}

static void following(void)
{
    cubby_options *options;
    cubby_decision *decision;
    int fd;

    make_tree("f=abc hop>x w/ w/far>../hop/k x/ x/k>../f");
    MUST(cubby_options_new(&options, NULL));
    MUST(cubby_options_set_flags(options, CUBBY_OPTION_FOLLOW_ALLOWED, NULL));
    MUST(cubby_policy_new(&policy, NULL));
    MUST(cubby_policy_allow(policy, here("w"), NULL));
    MUST(cubby_policy_allow(policy, here("x"), NULL));
    MUST(cubby_policy_allow(policy, here("f"), NULL));
    MUST(cubby_policy_restrict(policy, here("f"), CUBBY_RULE_READ_ONLY, NULL));
    INSIST(fd == -1, cubby_policy_open_file, policy, "far", 0, 0, options, &fd);
    MUST(close(fd));
    INSIST_ON(-EACCES, fd == -1, cubby_policy_open_file, policy, here("f"), CUBBY_OPEN_WRITE, 0,
              options, &fd);
    INSIST(decision == NULL, cubby_policy_check, policy, "far", 3,
           CUBBY_CHECK_WRITE | CUBBY_CHECK_DISK, options, &decision);
    EXPECT(decision->verdict != CUBBY_VERDICT_ALLOW);
    cubby_decision_free(&decision);
    cubby_policy_free(&policy);
    cubby_options_free(&options);
}

static void making_a_tilde(void)
{
    make_tree("w/");

    cubby_dir *dir = open_dir("w", 0);

    INSIST(true, cubby_dir_mkdir, dir, "~", CUBBY_MKDIR_PARENTS, 0);
    EXPECT(strstr(heard(), "home directory") != NULL);
    cubby_dir_close(&dir);
}

const struct scenario policy_scenarios[] = {
    {"policy-deciding", deciding, 0, NULL},
    {"policy-reviewing", reviewing, 0, NULL},
    {"policy-opening-files", opening_files, 0, NULL},
    {"policy-opening-directories", opening_directories, 0, NULL},
    {"policy-restricting", restricting, 0, NULL},
    {"policy-searching-a-tree", searching_a_tree, ON_OLD_KERNEL | SLOW, NULL},
    {"policy-folding", folding, ON_OLD_KERNEL | SLOW, NULL},
    {"policy-following", following, ON_OLD_KERNEL | SLOW, NULL},
    {"policy-making-a-tilde", making_a_tilde, ON_OLD_KERNEL, NULL},
    {NULL, NULL, 0, NULL},
};
