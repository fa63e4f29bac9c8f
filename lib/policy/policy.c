/* Building a policy. Roots are refused rather than tidied, since "/w/$EMPTY/.." tidies to "/". */
#include "policy/policy.h"

#include "os/system.h"
#include "policy/fold.h"
#include "policy/normalize.h"
#include "policy/windows.h"

#include <stdlib.h>
#include <string.h>

static int compare_with_canonical(const char *what, const char *path, char *buffer,
                                  cubby_error **error)
{
    struct cby_normal normal;

    if (*path != '/' || cby_normalize("/", 1, path, strlen(path), buffer, &normal) != CBY_PATH_OK)
        return cby_fail(error, EINVAL, CUBBY_REASON_INVALID, path,
                        "%s must be an absolute path, such as realpath(1) prints", what);
    if (strcmp(path, buffer) != 0)
        return cby_fail(error, EINVAL, CUBBY_REASON_INVALID, path,
                        "%s must be canonical; this one would be spelled '%s'", what, buffer);
    return 0;
}

static int check_canonical(const char *what, const char *path, cubby_error **error)
{
    char *buffer = malloc(CBY_NORMAL_SIZE(1, strlen(path)));
    int result =
        buffer != NULL ? compare_with_canonical(what, path, buffer, error) : cby_fail_memory(error);

    free(buffer);
    return result;
}

/* Gives a root as the rules spell it, to be freed, or NULL on failure. */
static char *accept_root(const char *what, const char *path, cubby_error **error)
{
    char *root = NULL;

    if (*path == '\0')
        (void)cby_fail_invalid(error, "%s is empty; it must be an absolute path", what);
    else if (CBY_WINDOWS)
        (void)cby_windows_root(what, path, &root, error);
    else if (check_canonical(what, path, error) == 0 && (root = strdup(path)) == NULL)
        (void)cby_fail_memory(error);
    return root;
}

static int add_root(struct cby_roots *roots, const char *what, const char *path,
                    cubby_error **error)
{
    char *root = accept_root(what, path, error);
    int result = root != NULL ? cby_roots_add(roots, root, error) : cby_error_result(error);

    free(root);
    return result;
}

static int allow(cubby_policy *policy, const char *root, cubby_error **error)
{
    /* This is what "$ROOT/" becomes when the variable is unset. */
    if (strcmp(root, "/") == 0)
        return cby_fail(error, EINVAL, CUBBY_REASON_INVALID, root,
                        "this root would allow every path; if that is meant, use --allow-all "
                        "(cubby_policy_allow_all)");
    return add_root(&policy->allowed, "an allowed root", root, error);
}

static int add_rule(cubby_policy *policy, const char *rule, uint64_t flags, cubby_error **error)
{
    bool read_only = (flags & CUBBY_RULE_READ_ONLY) != 0;
    struct cby_rules *rules = read_only ? &policy->read_only : &policy->denied;

    if ((flags & CUBBY_RULE_GLOB) != 0)
        return cby_rules_add_glob(rules, rule, false, error);
    return add_root(&rules->roots, read_only ? "a read-only root" : "a denied root", rule, error);
}

static int set_base(cubby_policy *policy, const char *base, cubby_error **error)
{
    char *text = accept_root("the base", base, error);

    if (text == NULL)
        return cby_error_result(error);
    free(policy->base.text);
    policy->base = (struct cby_path){text, strlen(text)};
    return 0;
}

static int fold_roots(struct cby_roots *folded, const struct cby_roots *roots, cubby_error **error)
{
    int result = 0;

    for (size_t i = folded->count; i < roots->count && result == 0; i++) {
        char *text = NULL;

        result = cby_fold(roots->items[i].text, roots->items[i].length, &text, error);
        if (text != NULL)
            result = cby_roots_add(folded, text, error);
        free(text);
    }
    return result;
}

static int fold_rules(struct cby_rules *folded, const struct cby_rules *rules, cubby_error **error)
{
    int result = fold_roots(&folded->roots, &rules->roots, error);

    for (size_t i = folded->glob_count; i < rules->glob_count && result == 0; i++)
        result = cby_rules_add_glob(folded, rules->globs[i].text, true, error);
    return result;
}

int cby_policy_fold(cubby_policy *folded, const cubby_policy *exact, cubby_error **error)
{
    folded->allows_all = exact->allows_all;
    if (fold_roots(&folded->allowed, &exact->allowed, error) < 0 ||
        fold_rules(&folded->denied, &exact->denied, error) < 0 ||
        fold_rules(&folded->read_only, &exact->read_only, error) < 0)
        return cby_error_result(error);
    if (exact->base.text == NULL)
        return 0;
    free(folded->base.text);
    folded->base = (struct cby_path){0};
    if (cby_fold(exact->base.text, exact->base.length, &folded->base.text, error) < 0)
        return cby_error_result(error);
    folded->base.length = strlen(folded->base.text);
    return 0;
}

/* Ends a public call that changes the policy. */
static int finish(cubby_policy *policy, cubby_error *failure, cubby_error **error)
{
    if (failure == NULL && policy != NULL && policy->folded != NULL)
        (void)cby_policy_fold(policy->folded, policy, &failure);
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_new(cubby_policy **policy, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0) {
        *policy = calloc(CBY_WINDOWS ? 2 : 1, sizeof(**policy));
        if (*policy == NULL)
            (void)cby_fail_memory(&failure);
        else if (CBY_WINDOWS)
            (*policy)->folded = *policy + 1;
    }
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_allow(cubby_policy *policy, const char *root, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, root) == 0)
        (void)allow(policy, root, &failure);
    return finish(policy, failure, error);
}

int cubby_policy_allow_all(cubby_policy *policy, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0)
        policy->allows_all = true;
    return finish(policy, failure, error);
}

int cubby_policy_deny(cubby_policy *policy, const char *root, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, root) == 0)
        (void)add_rule(policy, root, 0, &failure);
    return finish(policy, failure, error);
}

int cubby_policy_restrict(cubby_policy *policy, const char *rule, uint64_t flags,
                          cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, rule) == 0 &&
        cby_check_flags(flags, CUBBY_RULE_GLOB | CUBBY_RULE_READ_ONLY, &failure) == 0)
        (void)add_rule(policy, rule, flags, &failure);
    return finish(policy, failure, error);
}

int cubby_policy_set_base(cubby_policy *policy, const char *base, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, base) == 0)
        (void)set_base(policy, base, &failure);
    return finish(policy, failure, error);
}

void cby_policy_clear(cubby_policy *policy)
{
    cby_roots_free(&policy->allowed);
    cby_rules_free(&policy->denied);
    cby_rules_free(&policy->read_only);
    free(policy->base.text);
}

void cubby_policy_free(cubby_policy **policy)
{
    if (policy == NULL || *policy == NULL)
        return;

    int saved = errno;

    if ((*policy)->folded != NULL)
        cby_policy_clear((*policy)->folded);
    cby_policy_clear(*policy);
    free(*policy);
    *policy = NULL;
    errno = saved;
}
