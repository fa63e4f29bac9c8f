/* The policy's answer for one input. tests/proofs holds the model that this is tested against. */
#include "policy/normalize.h"
#include "policy/policy.h"

#include <stdlib.h>
#include <string.h>

static const struct cby_path everything = {(char *)"/", 1};

const struct cby_path *cby_policy_base(const cubby_policy *policy)
{
    if (policy->base.text != NULL)
        return &policy->base;
    return policy->allowed.count > 0 ? &policy->allowed.items[0] : &everything;
}

const struct cby_path *cby_policy_root_of(const cubby_policy *policy, const char *path,
                                          size_t length)
{
    const struct cby_path *root = cby_roots_match(&policy->allowed, path, length);

    return root == NULL && policy->allows_all ? &everything : root;
}

static cubby_verdict rejection(enum cby_path_fault fault)
{
    return fault == CBY_PATH_EMPTY ? CUBBY_VERDICT_REJECT_EMPTY
           : fault == CBY_PATH_NUL ? CUBBY_VERDICT_REJECT_NUL
                                   : CUBBY_VERDICT_REJECT_ESCAPES;
}

static bool covers(const cubby_policy *policy, const struct cby_rules *rules, const char *path,
                   size_t length, bool is_directory)
{
    const char *pattern;

    return !cby_rules_are_empty(rules) &&
           cby_rules_cover(rules, cby_policy_anchors(policy), path, length, &pattern) >=
               (is_directory ? CBY_COVER_DIRECTORY : CBY_COVER_ALL);
}

/* The root is copied in behind the path, so that the decision may outlive the policy. */
static cubby_decision judge(const cubby_policy *policy, char *path, size_t length,
                            bool is_directory)
{
    const struct cby_path *root = cby_policy_root_of(policy, path, length);

    if (root == NULL || covers(policy, &policy->denied, path, length, is_directory))
        return (cubby_decision){.verdict = CUBBY_VERDICT_DENY, .path = path};
    return (cubby_decision){
        .verdict = CUBBY_VERDICT_ALLOW,
        .path = path,
        .root = memcpy(path + length + 1, root->text, root->length + 1),
        .rel = cby_path_beneath(path, length, root->length),
    };
}

int cby_policy_decide(const cubby_policy *policy, const char *input, size_t length,
                      cubby_decision **decision, bool *must_be_directory, cubby_error **error)
{
    const struct cby_path *base = cby_policy_base(policy);
    struct cby_normal normal = {0};
    cubby_decision *answer = NULL;

    /* Room for the path and for its root, which is no longer. */
    if (length < SIZE_MAX / 8 && base->length < SIZE_MAX / 8)
        answer = malloc(sizeof(*answer) + 2 * CBY_NORMAL_SIZE(base->length, length));
    if (answer == NULL)
        return cby_fail_memory(error);

    char *path = (char *)(answer + 1);
    enum cby_path_fault fault =
        cby_normalize(base->text, base->length, input, length, path, &normal);
    /* By its spelling alone, any path may be a directory. */
    bool is_directory = must_be_directory == NULL || normal.must_be_directory;

    *answer = fault == CBY_PATH_OK ? judge(policy, path, normal.length, is_directory)
                                   : (cubby_decision){.verdict = rejection(fault)};
    if (must_be_directory != NULL)
        *must_be_directory = fault == CBY_PATH_OK && normal.must_be_directory;
    *decision = answer;
    return 0;
}

void cby_policy_decide_write(const cubby_policy *policy, cubby_decision *decision)
{
    if (decision->verdict == CUBBY_VERDICT_ALLOW &&
        covers(policy, &policy->read_only, decision->path, strlen(decision->path), true))
        *decision = (cubby_decision){.verdict = CUBBY_VERDICT_READ_ONLY, .path = decision->path};
}

void cubby_decision_free(cubby_decision **decision)
{
    if (decision == NULL)
        return;

    int saved = errno;

    free(*decision);
    *decision = NULL;
    errno = saved;
}
