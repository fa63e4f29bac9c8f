/* Finds the rules of a policy that cannot do what they seem to. Most are typing mistakes. */
#include "policy/policy.h"

#include <string.h>

#define INEFFECTIVE CUBBY_REASON_INEFFECTIVE

struct review {
    const cubby_policy *policy;
    const struct cby_reporter *reporter;
    cubby_error **error;
};

static int warn(const struct review *review, const char *path, const char *mistake)
{
    return cby_warn(review->reporter, review->error, INEFFECTIVE, path, "%s", mistake);
}

static bool is_repeated(const struct cby_roots *roots, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (strcmp(roots->items[i].text, roots->items[index].text) == 0)
            return true;
    }
    return false;
}

static int warn_if_denied(const struct review *review, const char *path, const char *what)
{
    const struct cby_path *denied = cby_roots_match(&review->policy->denied, path, strlen(path));

    if (denied == NULL)
        return 0;
    return cby_warn(review->reporter, review->error, INEFFECTIVE, path,
                    "%s is wholly denied by the rule for %s; a deny always wins", what,
                    denied->text);
}

static int review_allowed(const struct review *review, size_t index)
{
    const char *root = review->policy->allowed.items[index].text;

    if (is_repeated(&review->policy->allowed, index))
        return warn(review, root, "this root is allowed more than once");
    return warn_if_denied(review, root, "this allowed root");
}

static bool meets_allowed(const cubby_policy *policy, const struct cby_path *denied)
{
    for (size_t i = 0; i < policy->allowed.count; i++) {
        const struct cby_path *allowed = &policy->allowed.items[i];

        if (cby_path_within(allowed->text, allowed->length, denied->text, denied->length))
            return true;
    }
    return cby_policy_root_of(policy, denied->text, denied->length) != NULL;
}

static int review_denied(const struct review *review, size_t index)
{
    const struct cby_path *root = &review->policy->denied.items[index];

    if (is_repeated(&review->policy->denied, index))
        return warn(review, root->text, "this root is denied more than once");
    if (!meets_allowed(review->policy, root))
        return warn(review, root->text,
                    "this denied root is outside every allowed root, so it changes nothing");
    return 0;
}

static int review_base(const struct review *review)
{
    const struct cby_path *base = &review->policy->base;

    if (base->text == NULL)
        return 0;
    if (cby_policy_root_of(review->policy, base->text, base->length) == NULL)
        return warn(review, base->text, "the base is outside every allowed root");
    return warn_if_denied(review, base->text, "the base");
}

int cby_policy_review_rules(const cubby_policy *policy, const struct cby_reporter *reporter,
                            cubby_error **error)
{
    const struct review review = {policy, reporter, error};
    int result = 0;

    if (policy->allows_all)
        result = warn_if_denied(&review, "/", "this allowed root");
    else if (policy->allowed.count == 0)
        return warn(&review, NULL, "the policy has no allowed root, so it allows nothing");
    for (size_t i = 0; i < policy->allowed.count && result == 0; i++)
        result = review_allowed(&review, i);
    for (size_t i = 0; i < policy->denied.count && result == 0; i++)
        result = review_denied(&review, i);
    return result == 0 ? review_base(&review) : result;
}
