/* From a policy and a path to a handle and a path within it. */
#ifndef CBY_FS_POLICY_TARGET_H
#define CBY_FS_POLICY_TARGET_H

#include "resolve/handle.h"

/* Where an allowed path is, and the handle that it is to be opened with. All zero is empty. */
struct cby_target {
    cubby_decision *decision;
    bool must_be_directory;
    cubby_dir *dir;
    char *relative;
};

/* Sets the decision. What depends on the disk is left to the handle. */
int cby_target_decide(const cubby_policy *policy, const char *input, size_t length,
                      const cubby_options *options, struct cby_target *target, cubby_error **error);

/*
 * Sets the rest, for a path that is allowed. With may_be_file, the handle for a root that is a file
 * reaches more than is allowed, so use it for that path alone.
 */
int cby_target_open(const cubby_policy *policy, const cubby_options *options, bool may_be_file,
                    struct cby_target *target, cubby_error **error);

void cby_target_free(struct cby_target *target);

#endif
