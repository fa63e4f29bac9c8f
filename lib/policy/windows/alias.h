/* The other spellings that a path has on Windows: in another case, and with 8.3 short names. */
#ifndef CBY_POLICY_WINDOWS_ALIAS_H
#define CBY_POLICY_WINDOWS_ALIAS_H

#include "policy/policy.h"

/*
 * Gives path the spelling of the allowed roots that hold it in another case. folded is its
 * cby_fold. Returns the length of the innermost such root, or 0.
 */
size_t cby_alias_take_case(const cubby_policy *policy, char *path, const char *folded);

/*
 * Whether the rules could cover a path if its short names, or theirs, were spelled out. Both are
 * folded. No pattern is tried on the names before `beneath`, which are an allowed root's.
 */
bool cby_alias_may_cover(const struct cby_rules *rules, const char *folded, const char *beneath);

#endif
