/* Chooses between the decisions of Unix and of Windows. */
#include "policy/native.h"

#include "os/system.h"
#include "policy/windows.h"

int cby_native_decide(const cubby_policy *policy, const char *input, size_t length,
                      cubby_decision **decision, bool *must_be_directory, cubby_error **error)
{
    if (CBY_WINDOWS)
        return cby_windows_decide(policy, input, length, decision, must_be_directory, error);
    return cby_policy_decide(policy, input, length, decision, must_be_directory, error);
}

void cby_native_decide_write(const cubby_policy *policy, cubby_decision *decision)
{
    if (CBY_WINDOWS)
        cby_windows_decide_write(decision);
    else
        cby_policy_decide_write(policy, decision);
}

void cby_native_hand_over(cubby_decision *decision)
{
    if (CBY_WINDOWS && decision != NULL)
        cby_windows_decision_unmap(decision);
}

int cubby_policy_decide(const cubby_policy *policy, const char *input, size_t length,
                        cubby_decision **decision, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, decision) == 0) {
        *decision = NULL;
        if (cby_require(&failure, policy) == 0 && cby_require(&failure, input) == 0)
            (void)cby_native_decide(policy, input, length, decision, NULL, &failure);
        cby_native_hand_over(*decision);
    }
    return cby_api_return(NULL, failure, error);
}
