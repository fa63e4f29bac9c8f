/* Decisions as this system makes them. */
#ifndef CBY_POLICY_NATIVE_H
#define CBY_POLICY_NATIVE_H

#include "policy/policy.h"

/* cby_policy_decide and cby_policy_decide_write, or on Windows their counterparts in windows.h. */
int cby_native_decide(const cubby_policy *policy, const char *input, size_t length,
                      cubby_decision **decision, bool *must_be_directory, cubby_error **error);
void cby_native_decide_write(const cubby_policy *policy, cubby_decision *decision);

/* The last step before the user gets a decision, which may be NULL. */
void cby_native_hand_over(cubby_decision *decision);

#endif
