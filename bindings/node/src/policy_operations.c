/* Operations on a path policy. */
#include "call.h"
#include "handle.h"
#include "operations.h"
#include "results.h"
#include "values.h"

static void end_policy(void *object)
{
    cubby_policy *policy = object;

    cubby_policy_free(&policy);
}

static void end_decision(void *object)
{
    cubby_decision *decision = object;

    cubby_decision_free(&decision);
}

static const struct kind policy_kind = {'p', "policy", end_policy, false};
static const struct kind decision_kind = {'c', "decision", end_decision, false};

static int policy_new(struct call *call)
{
    cubby_policy *policy = NULL;
    int result = cubby_policy_new(&policy, ERROR);

    return store_object(call, result, policy);
}

static int policy_allow(struct call *call)
{
    return cubby_policy_allow(OBJECT(0), TEXT(1), ERROR);
}

static int policy_allow_all(struct call *call)
{
    return cubby_policy_allow_all(OBJECT(0), ERROR);
}

static int policy_restrict(struct call *call)
{
    return cubby_policy_restrict(OBJECT(0), TEXT(1), FLAGS(2), ERROR);
}

static int policy_set_base(struct call *call)
{
    return cubby_policy_set_base(OBJECT(0), TEXT(1), ERROR);
}

static int policy_review(struct call *call)
{
    return cubby_policy_review(OBJECT(0), FLAGS(1), OBJECT(2), ERROR);
}

static int policy_decide(struct call *call)
{
    cubby_decision *decision = NULL;
    int result = cubby_policy_decide(OBJECT(0), TEXT(1), call->in[1].size, &decision, ERROR);

    return store_object(call, result, decision);
}

static int policy_check(struct call *call)
{
    cubby_decision *decision = NULL;
    int result = cubby_policy_check(OBJECT(0), TEXT(1), call->in[1].size, FLAGS(2), OBJECT(3),
                                    &decision, ERROR);

    return store_object(call, result, decision);
}

static napi_value decision_to_js(napi_env env, struct call *call)
{
    const cubby_decision *decision = call->out.object;
    napi_value value = new_object(env);
    bool done = set_field(env, value, "verdict", new_number(env, decision->verdict)) &&
                set_field(env, value, "path", new_string(env, decision->path)) &&
                set_field(env, value, "root", new_string(env, decision->root)) &&
                set_field(env, value, "rel", new_string(env, decision->rel));

    return done ? value : NULL;
}

static int policy_open_file(struct call *call)
{
    return cubby_policy_open_file(OBJECT(0), TEXT(1), FLAGS(2), MODE(3), OBJECT(4), &call->out.fd,
                                  ERROR);
}

static int policy_open_dir(struct call *call)
{
    cubby_dir *dir = NULL;
    int result = cubby_policy_open_dir(OBJECT(0), TEXT(1), OBJECT(2), &dir, ERROR);

    return store_object(call, result, dir);
}

const struct operation policy_operations[] = {
    {"policyNew", "", policy_new, handle_to_js, &policy_kind},
    {"policyAllow", "ps", policy_allow, NULL, NULL},
    {"policyAllowAll", "p", policy_allow_all, NULL, NULL},
    {"policyRestrict", "psn", policy_restrict, NULL, NULL},
    {"policySetBase", "ps", policy_set_base, NULL, NULL},
    {"policyReview", "pno", policy_review, NULL, NULL},
    {"policyDecide", "pb", policy_decide, decision_to_js, &decision_kind},
    {"policyCheck", "pbno", policy_check, decision_to_js, &decision_kind},
    {"policyOpenFile", "psnno", policy_open_file, fd_to_js, NULL},
    {"policyOpenDir", "pso", policy_open_dir, handle_to_js, &dir_kind},
    {0},
};
