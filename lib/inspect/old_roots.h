/* The roots that earlier boots left in the state directories. */
#ifndef CBY_INSPECT_OLD_ROOTS_H
#define CBY_INSPECT_OLD_ROOTS_H

#include "root/candidates.h"
#include "temp/leftover.h"

/* is_local is false where it may be the live root of another machine. */
typedef int cby_old_root_fn(void *context, const struct cby_leftover *root, bool is_local,
                            cubby_error **error);

int cby_old_roots(const struct cby_candidates *candidates, cby_old_root_fn *visit, void *context,
                  cubby_error **error);

#endif
