/* Following symlinks that end beneath a directory, or in another allowed root. */
#ifndef CBY_RESOLVE_SYMLINKS_H
#define CBY_RESOLVE_SYMLINKS_H

#include "resolve/handle.h"

/*
 * Gives path with its links replaced by their targets. *expanded is to be freed. It is relative to
 * *other, which is to be closed, or to dir if that is NULL.
 */
int cby_follow_links(cubby_dir *dir, const char *path, bool follow_last, cubby_dir **other,
                     char **expanded, bool *must_be_directory, cubby_error **error);

#endif
