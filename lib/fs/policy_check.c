/* cubby_policy_check: a decision on a write, or one that takes account of the disk. */
#include "fs/policy_target.h"
#include "policy/native.h"
#include "resolve/lookup.h"

/* Gives the verdict if *error says that the path cannot be opened. A fault stays an error. */
static void take_refusal(cubby_decision *decision, cubby_verdict verdict, cubby_error **error)
{
    if (*error == NULL)
        return;
    if (cby_error_is_refusal(*error))
        cubby_error_free(error);
    else if (!cby_error_ignore(error, EACCES) && !cby_error_ignore(error, ENAMETOOLONG) &&
             !cby_error_ignore(error, ENOTDIR) && !cby_error_ignore(error, ENOENT))
        return;
    *decision = (cubby_decision){.verdict = verdict, .path = decision->path};
}

/* What does not exist yet may be allowed. */
static void look_at_entry(struct cby_lookup *lookup, cubby_error **error)
{
    struct cby_stat status = {0};

    if (cby_lookup_open_parent(lookup, error) == 0)
        (void)cby_entry_probe(&lookup->entry, &status, error);
    if (status.type != CBY_TYPE_NONE && status.type != CUBBY_TYPE_DIRECTORY)
        (void)cby_entry_need_file(&lookup->entry, status.type, error);
    (void)cby_error_ignore(error, ENOENT);
}

/* Takes the steps of an open, short of opening. */
static void examine(struct cby_target *target, bool writing, cubby_error **error)
{
    cubby_decision *decision = target->decision;
    struct cby_lookup lookup;

    if (cby_lookup_parse(&lookup, target->dir, target->relative, CBY_FOLLOW_ALL, error) == 0)
        look_at_entry(&lookup, error);
    take_refusal(decision, CUBBY_VERDICT_DENY, error);
    if (writing && *error == NULL && decision->verdict == CUBBY_VERDICT_ALLOW) {
        (void)cby_lookup_check_write(&lookup, CBY_TYPE_NONE, error);
        take_refusal(decision, CUBBY_VERDICT_READ_ONLY, error);
    }
    cby_lookup_close(&lookup);
}

/* An allowed root that cannot be opened is the caller's mistake, and so an error. */
static void check_on_disk(const cubby_policy *policy, const char *input, size_t length,
                          bool writing, const cubby_options *options, struct cby_target *target,
                          cubby_error **error)
{
    if (cby_target_decide(policy, input, length, options, target, error) < 0 ||
        target->decision->verdict != CUBBY_VERDICT_ALLOW)
        return;
    if (cby_target_open(policy, options, true, target, error) == 0)
        examine(target, writing, error);
    else if (cby_error_is_refusal(*error))
        take_refusal(target->decision, CUBBY_VERDICT_DENY, error);
}

static void check(const cubby_policy *policy, const char *input, size_t length, uint64_t flags,
                  const cubby_options *options, cubby_decision **decision, cubby_error **error)
{
    bool writing = (flags & CUBBY_CHECK_WRITE) != 0;
    struct cby_target target = {0};

    if ((flags & CUBBY_CHECK_DISK) == 0) {
        if (cby_native_decide(policy, input, length, decision, NULL, error) == 0 && writing)
            cby_native_decide_write(policy, *decision);
        return;
    }
    check_on_disk(policy, input, length, writing, options, &target, error);
    if (*error == NULL && writing && target.must_be_directory)
        cby_native_decide_write(policy, target.decision);
    if (*error == NULL) {
        *decision = target.decision;
        target.decision = NULL;
    }
    cby_target_free(&target);
}

int cubby_policy_check(const cubby_policy *policy, const char *input, size_t length, uint64_t flags,
                       const cubby_options *options, cubby_decision **decision, cubby_error **error)
{
    cubby_error *failure = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, decision) == 0) {
        *decision = NULL;
        if (cby_require(&failure, policy) == 0 && cby_require(&failure, input) == 0 &&
            cby_check_flags(flags, CUBBY_CHECK_WRITE | CUBBY_CHECK_DISK, &failure) == 0)
            check(policy, input, length, flags, options, decision, &failure);
        cby_native_hand_over(*decision);
    }
    return cby_api_return(&options->reporter, failure, error);
}
