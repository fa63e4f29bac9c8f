/* Opening a directory as if it were a root, to try things there. */
#ifndef CBY_ROOT_OPEN_H
#define CBY_ROOT_OPEN_H

#include "root/root.h"

/* Nothing is checked, made or locked. *opened must be closed even after a failure. */
int cby_root_open_path(const char *path, const struct cby_candidates *candidates,
                       enum cby_step step, cubby_root **opened, cubby_error **error);

#endif
