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

const struct scenario policy_scenarios[] = {
    {"policy-deciding", deciding, 0, NULL},
    {"policy-reviewing", reviewing, 0, NULL},
    {"policy-opening-files", opening_files, 0, NULL},
    {"policy-opening-directories", opening_directories, 0, NULL},
    {NULL, NULL, 0, NULL},
};
