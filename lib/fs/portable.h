/* Names that would mean something else on Windows. */
#ifndef CBY_PORTABLE_H
#define CBY_PORTABLE_H

#include "fs/dir.h"

/* Refuses a normalised path that holds one, if dir has CUBBY_OPTION_PORTABLE_NAMES. */
int cby_portable_check(const cubby_dir *dir, const char *path, cubby_error **error);

#endif
