/*
 * A policy on Windows. Roots and inputs are mapped as base/windows_path.h says, and then meet the
 * same rules as on Unix. Only a build for Windows has these functions.
 */
#ifndef CBY_POLICY_WINDOWS_H
#define CBY_POLICY_WINDOWS_H

#include "base/error.h"

/* Refuses a root that is not absolute and canonical, and maps any other. *root is to be freed. */
int cby_windows_root(const char *what, const char *path, char **root, cubby_error **error);

/* cby_policy_decide and cby_policy_decide_write. The decision's paths are mapped. */
int cby_windows_decide(const cubby_policy *policy, const char *input, size_t length,
                       cubby_decision **decision, bool *must_be_directory, cubby_error **error);
void cby_windows_decide_write(cubby_decision *decision);

/* Fails with the reason why the decision denies its path. Its policy must still exist. */
int cby_windows_explain(const cubby_decision *decision, cubby_error **error);

/* Respells the paths of a decision for the user. Nothing in the library can read it afterwards. */
void cby_windows_decision_unmap(cubby_decision *decision);

#endif
