/* Decide and open: the policy's answer on the string, enforced by a handle on the allowed root. */
#include "base/windows_path.h"
#include "fs/open.h"
#include "fs/policy_target.h"
#include "policy/windows.h"
#include "resolve/dir.h"

#include <string.h>

static int refuse(const cubby_policy *policy, const char *path, const cubby_decision *decision,
                  cubby_error **error)
{
    const char *pattern;

    if (decision->verdict == CUBBY_VERDICT_REJECT_ESCAPES)
        return cby_fail(error, EXDEV, CUBBY_REASON_ESCAPE, path, "the path leaves %s%s",
                        cby_path_shown(cby_policy_base(policy)->text),
                        CBY_WINDOWS ? ", or starts with neither a name, a drive's top nor a share"
                                    : "");
    if (decision->verdict != CUBBY_VERDICT_DENY)
        return cby_fail_invalid(error, "the path is empty");
    if (CBY_WINDOWS)
        return cby_windows_explain(decision, error);

    enum cby_cover cover = cby_rules_cover(&policy->denied, cby_policy_anchors(policy),
                                           decision->path, strlen(decision->path), &pattern);

    if (pattern != NULL)
        return cby_fail(error, EACCES, CUBBY_REASON_DENIED, decision->path,
                        "denied by the policy's pattern '%s'", pattern);
    return cby_fail(error, EACCES, CUBBY_REASON_DENIED, decision->path, "%s",
                    cover != CBY_COVER_NONE ? "denied by the policy"
                                            : "outside every allowed root");
}

/* The caller frees the target even after a failure. */
static int find_target(const cubby_policy *policy, const char *path, const cubby_options *options,
                       bool may_be_file, struct cby_target *target, cubby_error **error)
{
    if (cby_require(error, policy) < 0 || cby_require(error, path) < 0 ||
        cby_target_decide(policy, path, strlen(path), options, target, error) < 0)
        return cby_error_result(error);
    if (target->decision->verdict != CUBBY_VERDICT_ALLOW)
        return refuse(policy, path, target->decision, error);
    return cby_target_open(policy, options, may_be_file, target, error);
}

static int finish(const cubby_options *options, struct cby_target *target, cubby_error *failure,
                  cubby_error **error)
{
    cby_target_free(target);
    if (failure != NULL && options->audit != NULL && cby_error_is_refusal(failure))
        options->audit(options->audit_context, "open", failure);
    return cby_api_return(&options->reporter, failure, error);
}

int cubby_policy_open_file(const cubby_policy *policy, const char *path, uint64_t flags,
                           uint32_t mode, const cubby_options *options, int *fd,
                           cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_target target = {0};

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, fd) == 0) {
        *fd = -1;
        if (cby_file_check_request(flags, mode, &failure) == 0 &&
            find_target(policy, path, options, true, &target, &failure) == 0)
            (void)cby_file_open(target.dir, target.relative, flags, mode, fd, &failure);
    }
    return finish(options, &target, failure, error);
}

int cubby_policy_open_dir(const cubby_policy *policy, const char *path,
                          const cubby_options *options, cubby_dir **dir, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_target target = {0};

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, dir) == 0) {
        *dir = NULL;
        if (find_target(policy, path, options, false, &target, &failure) == 0)
            (void)cby_dir_open_sub(target.dir, target.relative, dir, &failure);
    }
    return finish(options, &target, failure, error);
}
