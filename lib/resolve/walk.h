/* The resolver that opens one name at a time. */
#ifndef CBY_RESOLVE_WALK_H
#define CBY_RESOLVE_WALK_H

#include "resolve/entry.h"

/* Opens each directory of path before end, making missing ones unless create_mode is 0. */
int cby_walk(cubby_dir *dir, const char *path, const char *end, int access, mode_t create_mode,
             int *fd, cubby_error **error);

#endif
