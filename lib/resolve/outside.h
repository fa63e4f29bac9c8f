/* Following a link that leaves a handle, as far as the allowed root where it comes back in. */
#ifndef CBY_RESOLVE_OUTSIDE_H
#define CBY_RESOLVE_OUTSIDE_H

#include "resolve/binding.h"

/* How many more links a path may have, and how many more bytes they may hold. */
struct cby_link_budget {
    int links;
    size_t bytes;
};

/* False once the budget is spent. */
bool cby_link_budget_spend(struct cby_link_budget *budget, const char *target);

/*
 * On Windows, maps a link's target in place, and says whether it may be followed: not to a device
 * or a volume, from a current drive, or through a faulty name. Elsewhere it is true.
 */
bool cby_link_target_map(char *target);

/*
 * Resolves *text, an absolute path that it may replace, until it reaches one of the entrances. Then
 * *text is what is left to resolve from there. *entrance is NULL if none is reached.
 */
int cby_find_entrance(const struct cby_roots *entrances, char **text,
                      struct cby_link_budget *budget, const struct cby_path **entrance,
                      cubby_error **error);

#endif
