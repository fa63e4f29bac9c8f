/* Finds the rules of a policy that cannot do what they seem to. Most are typing mistakes. */
#include "base/windows_path.h"
#include "policy/policy.h"

#include <stdlib.h>
#include <string.h>

#define INEFFECTIVE CUBBY_REASON_INEFFECTIVE

struct review {
    const cubby_policy *policy; /* on Windows, the folded one */
    const cubby_policy *given;
    const struct cby_reporter *reporter;
    cubby_error **error;
};

/* One of the policy's roots, or its base, as the user spelled it. */
static const char *as_given(const struct review *review, const struct cby_path *root)
{
    const cubby_policy *policy = review->policy, *given = review->given;
    const struct cby_roots *lists[][2] = {{&policy->allowed, &given->allowed},
                                          {&policy->denied.roots, &given->denied.roots},
                                          {&policy->read_only.roots, &given->read_only.roots}};

    for (size_t i = 0; i < sizeof(lists) / sizeof(*lists); i++) {
        size_t index = ((uintptr_t)root - (uintptr_t)lists[i][0]->items) / sizeof(*root);

        if (index < lists[i][0]->count)
            return lists[i][1]->items[index].text;
    }
    return root == &policy->base ? given->base.text : root->text;
}

static int warn(const struct review *review, const char *path, const char *mistake)
{
    return cby_warn(review->reporter, review->error, INEFFECTIVE, path, "%s", mistake);
}

static bool is_repeated(const struct cby_roots *roots, size_t index)
{
    const struct cby_path *root = &roots->items[index];

    return cby_roots_find(roots, root->text, root->length) != root;
}

static int warn_if_denied(const struct review *review, const struct cby_path *path,
                          const char *what)
{
    const struct cby_path *denied =
        cby_roots_match(&review->policy->denied.roots, path->text, path->length);

    if (denied == NULL)
        return 0;
    return cby_warn(review->reporter, review->error, INEFFECTIVE, as_given(review, path),
                    "%s is wholly denied by the rule for %s; a deny always wins", what,
                    cby_path_shown(as_given(review, denied)));
}

static int review_allowed(const struct review *review, size_t index)
{
    const struct cby_path *root = &review->policy->allowed.items[index];

    if (is_repeated(&review->policy->allowed, index))
        return warn(review, as_given(review, root), "this root is allowed more than once");
    return warn_if_denied(review, root, "this allowed root");
}

/* The words for one kind of rule. */
struct kind {
    const char *name, *glob_option;
};

static int review_root(const struct review *review, const struct cby_roots *roots, size_t index,
                       bool holds_allowed, struct kind kind)
{
    const struct cby_path *root = &roots->items[index];

    if (is_repeated(roots, index))
        return cby_warn(review->reporter, review->error, INEFFECTIVE, as_given(review, root),
                        "this root is %s more than once", kind.name);
    if (root->text[strcspn(root->text, "*?")] != '\0')
        return cby_warn(review->reporter, review->error, INEFFECTIVE, as_given(review, root),
                        "in this %s root, '*' and '?' are ordinary characters; for a pattern, use "
                        "%s (CUBBY_RULE_GLOB)",
                        kind.name, kind.glob_option);
    if (holds_allowed || cby_policy_root_of(review->policy, root->text, root->length) != NULL)
        return 0;
    return cby_warn(review->reporter, review->error, INEFFECTIVE, as_given(review, root),
                    "this %s root is outside every allowed root, so it changes nothing", kind.name);
}

static int review_roots(const struct review *review, const struct cby_roots *roots,
                        struct kind kind)
{
    const struct cby_roots *allowed = &review->policy->allowed;
    bool *holds_allowed = calloc(roots->count + 1, sizeof(*holds_allowed));
    int result = 0;

    if (holds_allowed == NULL)
        return cby_fail_memory(review->error);
    for (size_t i = 0; i < allowed->count; i++) {
        struct cby_roots_search search =
            cby_roots_search(roots, allowed->items[i].text, allowed->items[i].length);

        for (const struct cby_path *root; (root = cby_roots_next(&search)) != NULL;)
            holds_allowed[root - roots->items] = true;
    }
    for (size_t i = 0; i < roots->count && result == 0; i++)
        result = review_root(review, roots, i, holds_allowed[i], kind);
    free(holds_allowed);
    return result;
}

/* "$ROOT/.env" is a valid pattern, but for $ROOT$ROOT/.env. */
static int review_pattern(const struct review *review, const char *pattern)
{
    const cubby_policy *policy = review->policy;

    if (*pattern != '/' || policy->allows_all)
        return 0;

    const struct cby_path *root = cby_roots_match(&policy->allowed, pattern, strlen(pattern));

    if (root == NULL)
        return 0;
    return cby_warn(review->reporter, review->error, INEFFECTIVE, pattern,
                    "a pattern is relative to the allowed root, so leave out %s", root->text);
}

static int review_kind(const struct review *review, const struct cby_rules *rules, struct kind kind)
{
    int result = review_roots(review, &rules->roots, kind);

    for (size_t i = 0; i < rules->glob_count && result == 0; i++)
        result = review_pattern(review, rules->globs[i].text);
    return result;
}

static int review_base(const struct review *review)
{
    const struct cby_path *base = &review->policy->base;

    if (base->text == NULL)
        return 0;
    if (cby_policy_root_of(review->policy, base->text, base->length) == NULL)
        return warn(review, as_given(review, base), "the base is outside every allowed root");
    return warn_if_denied(review, base, "the base");
}

int cby_policy_review_rules(const cubby_policy *given, const struct cby_reporter *reporter,
                            cubby_error **error)
{
    const cubby_policy *policy = given->folded != NULL ? given->folded : given;
    const struct review review = {policy, given, reporter, error};
    int result = 0;

    if (policy->allows_all)
        result = warn_if_denied(&review, &(struct cby_path){(char *)"/", 1}, "this allowed root");
    else if (policy->allowed.count == 0)
        return warn(&review, NULL, "the policy has no allowed root, so it allows nothing");
    for (size_t i = 0; i < policy->allowed.count && result == 0; i++)
        result = review_allowed(&review, i);
    if (result == 0)
        result = review_kind(&review, &policy->denied, (struct kind){"denied", "--deny-glob"});
    if (result == 0)
        result = review_kind(&review, &policy->read_only,
                             (struct kind){"read-only", "--read-only-glob"});
    return result == 0 ? review_base(&review) : result;
}
