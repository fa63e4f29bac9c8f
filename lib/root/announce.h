/* Entering an open root in the registry, so that processes which chose another root find it. */
#ifndef CBY_ROOT_ANNOUNCE_H
#define CBY_ROOT_ANNOUNCE_H

#include "root/registry.h"
#include "root/root.h"

/*
 * Sets root->announcement, unless the home cannot hold a registry. status describes the root. A
 * failure that the user can mend, such as a full home, is a warning.
 */
int cby_announce(cubby_root *root, const struct cby_stat *status, struct cby_registry *registry,
                 cubby_error **error);

/* Ends the announcement of a root that has been removed. Other threads may be using root. */
void cby_announcement_withdraw(const cubby_root *root);

#endif
