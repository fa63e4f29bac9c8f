/* Names that it is a mistake, or a way round the rules, to create. */
#ifndef CBY_RESOLVE_NEW_NAMES_H
#define CBY_RESOLVE_NEW_NAMES_H

#include "resolve/handle.h"

/* Warns or refuses, for an operation that would make an entry of this type at path. */
int cby_new_name_check(const cubby_dir *dir, const char *path, cubby_type type,
                       cubby_error **error);

#endif
