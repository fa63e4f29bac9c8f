/*
 * Reviewing a policy, and comparing its roots with the disk. This only advises: it opens nothing.
 */
#include "base/options.h"
#include "base/windows_path.h"
#include "os/file.h"
#include "policy/policy.h"
#include "policy/roots.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What a failure to resolve a path says about the path; NULL when the fault is the system's. */
static const char *finding(int code)
{
    switch (code) {
    case ENOENT:
    case ENOTDIR:
        return "is missing";
    case ELOOP:
        return "is behind a loop of symlinks";
    case ENAMETOOLONG:
        return "is too long to be examined";
    case EACCES:
    case EPERM:
        return "cannot be examined: permission denied";
    default:
        return NULL;
    }
}

static int review_path(const char *what, const char *path, const struct cby_reporter *reporter,
                       cubby_error **error)
{
    char *real = cby_realpath(path);
    int code = errno, result = 0;

    if (real == NULL && finding(code) == NULL)
        return cby_fail(error, code, CUBBY_REASON_SYSTEM, path, "cannot examine %s", what);
    if (real == NULL)
        return cby_warn(reporter, error, CUBBY_REASON_INEFFECTIVE, path, "%s %s", what,
                        finding(code));
    if ((CBY_WINDOWS ? strcasecmp : strcmp)(real, path) != 0)
        result = cby_warn(reporter, error, CUBBY_REASON_INEFFECTIVE, path,
                          "%s is behind a symlink%s, and rules match by spelling; its real path "
                          "is %s",
                          what, CBY_WINDOWS ? " or a short name" : "", cby_path_shown(real));
    free(real);
    return result;
}

static int review_roots(const char *what, const struct cby_roots *roots,
                        const struct cby_reporter *reporter, cubby_error **error)
{
    int result = 0;

    for (size_t i = 0; i < roots->count && result == 0; i++)
        result = review_path(what, roots->items[i].text, reporter, error);
    return result;
}

static int review_disk(const cubby_policy *policy, const struct cby_reporter *reporter,
                       cubby_error **error)
{
    if (review_roots("this allowed root", &policy->allowed, reporter, error) < 0 ||
        review_roots("this denied root", &policy->denied.roots, reporter, error) < 0 ||
        review_roots("this read-only root", &policy->read_only.roots, reporter, error) < 0)
        return cby_error_result(error);
    return policy->base.text != NULL ? review_path("the base", policy->base.text, reporter, error)
                                     : 0;
}

int cubby_policy_review(const cubby_policy *policy, uint64_t flags, const cubby_options *options,
                        cubby_error **error)
{
    const struct cby_reporter *reporter = &cby_options_or_defaults(options)->reporter;
    cubby_error *failure = NULL;

    if (cby_require(&failure, policy) == 0 &&
        cby_check_flags(flags, CUBBY_REVIEW_DISK, &failure) == 0 &&
        cby_policy_review_rules(policy, reporter, &failure) == 0 &&
        (flags & CUBBY_REVIEW_DISK) != 0)
        (void)review_disk(policy, reporter, &failure);
    return cby_api_return(reporter, failure, error);
}
