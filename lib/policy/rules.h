/*
 * Rules that restrict: roots and patterns. Decisions and directory handles both match them here.
 * Paths are absolute and normalised.
 */
#ifndef CBY_POLICY_RULES_H
#define CBY_POLICY_RULES_H

#include "policy/glob.h"
#include "policy/roots.h"

struct cby_rules {
    struct cby_roots roots; /* may hold "/" */
    struct cby_glob *globs;
    size_t glob_count, glob_capacity;
};

/* A pattern applies from each allowed root that holds the path, so their order does not matter. */
struct cby_anchors {
    const struct cby_roots *roots;
    bool has_top; /* "/" is one too */
};

static inline bool cby_rules_are_empty(const struct cby_rules *rules)
{
    return rules->roots.count == 0 && rules->glob_count == 0;
}

/* Whether a rule covers path. *pattern is the one that does, or NULL if that is a root. */
enum cby_cover cby_rules_cover(const struct cby_rules *rules, struct cby_anchors anchors,
                               const char *path, size_t length, const char **pattern);

/*
 * A pattern that is partly matched at path, and so says more of what is beneath it than of what is
 * beneath from; or NULL.
 */
const char *cby_rules_pattern_entered(const struct cby_rules *rules, struct cby_anchors anchors,
                                      const char *path, const char *from);

int cby_rules_add_glob(struct cby_rules *rules, const char *pattern, bool folded,
                       cubby_error **error);
void cby_rules_free(struct cby_rules *rules);

#endif
