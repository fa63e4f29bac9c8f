/* The options that make up a policy, which cubby check, cubby fs and cubby copy share. */
#ifndef CLI_RULE_OPTIONS_H
#define CLI_RULE_OPTIONS_H

#include "support/command.h"

/* They come after any code of a command's own. */
enum {
    RULE_DENY = FIRST_OPTION_CODE + 100,
    RULE_DENY_GLOB,
    RULE_READ_ONLY,
    RULE_READ_ONLY_GLOB,
    RULE_ALLOW,
    RULE_FOLLOW_ALLOWED,
};

/* Their rows in a command's table of options. */
/* clang-format off */
#define RULE_OPTIONS \
    {"deny", required_argument, NULL, RULE_DENY}, \
    {"deny-glob", required_argument, NULL, RULE_DENY_GLOB}, \
    {"read-only", required_argument, NULL, RULE_READ_ONLY}, \
    {"read-only-glob", required_argument, NULL, RULE_READ_ONLY_GLOB}, \
    {"follow-allowed", no_argument, NULL, RULE_FOLLOW_ALLOWED}, \
    {"allow", required_argument, NULL, RULE_ALLOW}
/* clang-format on */

static inline bool is_rule_option(int code)
{
    return code >= RULE_DENY && code <= RULE_FOLLOW_ALLOWED;
}

/* Whether the option is one for cubby_policy_restrict. */
static inline bool rule_restricts(int code)
{
    return code >= RULE_DENY && code <= RULE_READ_ONLY_GLOB;
}

static inline uint64_t rule_flags(int code)
{
    return (code == RULE_DENY_GLOB || code == RULE_READ_ONLY_GLOB ? CUBBY_RULE_GLOB : 0) |
           (code == RULE_READ_ONLY || code == RULE_READ_ONLY_GLOB ? CUBBY_RULE_READ_ONLY : 0);
}

#endif
