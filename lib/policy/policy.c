/* Building a policy. Roots are refused rather than tidied, since "/w/$EMPTY/.." tidies to "/". */
#include "policy/policy.h"

#include "policy/normalize.h"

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
    if (*path == '\0')
        return cby_fail_invalid(error, "%s is empty; it must be an absolute path", what);

    char *buffer = malloc(CBY_NORMAL_SIZE(1, strlen(path)));
    int result =
        buffer != NULL ? compare_with_canonical(what, path, buffer, error) : cby_fail_memory(error);

    free(buffer);
    return result;
}

static int allow(cubby_policy *policy, const char *root, cubby_error **error)
{
    if (check_canonical("an allowed root", root, error) < 0)
        return cby_error_result(error);
    /* This is what "$ROOT/" becomes when the variable is unset. */
    if (strcmp(root, "/") == 0)
        return cby_fail(error, EINVAL, CUBBY_REASON_INVALID, root,
                        "this root would allow every path; if that is meant, use --allow-all "
                        "(cubby_policy_allow_all)");
    return cby_roots_add(&policy->allowed, root, error);
}

static int add_rule(cubby_policy *policy, const char *rule, uint64_t flags, cubby_error **error)
{
    bool read_only = (flags & CUBBY_RULE_READ_ONLY) != 0;
    struct cby_rules *rules = read_only ? &policy->read_only : &policy->denied;

    if ((flags & CUBBY_RULE_GLOB) != 0)
        return cby_rules_add_glob(rules, rule, false, error);
    if (check_canonical(read_only ? "a read-only root" : "a denied root", rule, error) < 0)
        return cby_error_result(error);
    return cby_roots_add(&rules->roots, rule, error);
}

static int set_base(cubby_policy *policy, const char *base, cubby_error **error)
{
    if (check_canonical("the base", base, error) < 0)
        return cby_error_result(error);

    char *text = strdup(base);

    if (text == NULL)
        return cby_fail_memory(error);
    free(policy->base.text);
    policy->base = (struct cby_path){text, strlen(text)};
    return 0;
}

int cubby_policy_new(cubby_policy **policy, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0) {
        *policy = calloc(1, sizeof(**policy));
        if (*policy == NULL)
            (void)cby_fail_memory(&failure);
    }
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_allow(cubby_policy *policy, const char *root, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, root) == 0)
        (void)allow(policy, root, &failure);
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_allow_all(cubby_policy *policy, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0)
        policy->allows_all = true;
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_deny(cubby_policy *policy, const char *root, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, root) == 0)
        (void)add_rule(policy, root, 0, &failure);
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_restrict(cubby_policy *policy, const char *rule, uint64_t flags,
                          cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, rule) == 0 &&
        cby_check_flags(flags, CUBBY_RULE_GLOB | CUBBY_RULE_READ_ONLY, &failure) == 0)
        (void)add_rule(policy, rule, flags, &failure);
    return cby_api_return(NULL, failure, error);
}

int cubby_policy_set_base(cubby_policy *policy, const char *base, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 && cby_require(&failure, base) == 0)
        (void)set_base(policy, base, &failure);
    return cby_api_return(NULL, failure, error);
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

    cby_policy_clear(*policy);
    free(*policy);
    *policy = NULL;
    errno = saved;
}
