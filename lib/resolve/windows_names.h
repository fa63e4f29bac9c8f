/* Names that would mean something else on Windows. */
#ifndef CBY_RESOLVE_WINDOWS_NAMES_H
#define CBY_RESOLVE_WINDOWS_NAMES_H

#include "resolve/handle.h"

/* Refuses a relative path that holds one, on Windows or with CUBBY_OPTION_PORTABLE_NAMES. */
int cby_windows_names_check(const cubby_dir *dir, const char *path, cubby_error **error);

#endif
