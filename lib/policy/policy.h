/* What stands behind cubby_policy. Nothing in lib/policy makes a system call. */
#ifndef CBY_POLICY_POLICY_H
#define CBY_POLICY_POLICY_H

#include "policy/rules.h"

struct cubby_policy {
    struct cby_roots allowed; /* never holds "/" */
    bool allows_all;          /* "/" is an allowed root too, after all the others */
    struct cby_rules denied, read_only;
    struct cby_path base; /* text is NULL unless it was set; see cby_policy_base */
    cubby_policy *folded; /* the cby_policy_fold of a user's policy on Windows; otherwise NULL */
};

static inline struct cby_anchors cby_policy_anchors(const cubby_policy *policy)
{
    return (struct cby_anchors){&policy->allowed, policy->allows_all};
}

/* Frees what the policy holds. */
void cby_policy_clear(cubby_policy *policy);

/*
 * Brings folded up to date with exact, for matching with the cby_fold of a path. Each rule has the
 * same index in both.
 */
int cby_policy_fold(cubby_policy *folded, const cubby_policy *exact, cubby_error **error);

/* Where relative inputs start: the base that was set, else the first allowed root, else "/". */
const struct cby_path *cby_policy_base(const cubby_policy *policy);

/* The first allowed root that holds path, or NULL. Deny rules play no part. */
const struct cby_path *cby_policy_root_of(const cubby_policy *policy, const char *path,
                                          size_t length);

/*
 * cubby_policy_decide on Unix; it fails only when out of memory. The decision owns its strings.
 *
 * A caller that goes on to the disk passes must_be_directory, and is told whether the input ended
 * in a slash, "." or "..". If it did not, that caller must apply the patterns for directories.
 */
int cby_policy_decide(const cubby_policy *policy, const char *input, size_t length,
                      cubby_decision **decision, bool *must_be_directory, cubby_error **error);

/* Turns a decision on reading, by the spelling alone, into one on writing. */
void cby_policy_decide_write(const cubby_policy *policy, cubby_decision *decision);

/* Warns of each mistake that shows in the rules themselves. */
int cby_policy_review_rules(const cubby_policy *given, const struct cby_reporter *reporter,
                            cubby_error **error);

#endif
