/* Whether other spellings of a path may reach the same file. */
#ifndef CBY_RESOLVE_MAY_FOLD_H
#define CBY_RESOLVE_MAY_FOLD_H

#include "resolve/handle.h"

/* Whether a directory from dir's root to the parent of absolute, which is in dir, may fold names.
 */
int cby_path_may_fold(const cubby_dir *dir, const char *absolute, bool *may_fold,
                      cubby_error **error);

#endif
