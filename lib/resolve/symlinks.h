/* Following symlinks that stay beneath a directory. */
#ifndef CBY_RESOLVE_SYMLINKS_H
#define CBY_RESOLVE_SYMLINKS_H

#include "resolve/handle.h"

/* Gives path with its links replaced by their targets. *expanded is to be freed. */
int cby_follow_links(cubby_dir *dir, const char *path, bool follow_last, char **expanded,
                     bool *must_be_directory, cubby_error **error);

#endif
