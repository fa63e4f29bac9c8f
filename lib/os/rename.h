/* Renaming without replacing: a name that is taken is EEXIST. */
#ifndef CBY_OS_RENAME_H
#define CBY_OS_RENAME_H

#include "os/system.h"

/* In one step. ENOSYS, EINVAL or ENOTSUP where the kernel or the file system cannot. */
int cby_rename_exclusive(int from, const char *source, int to, const char *destination);

/* The same, or else in two steps, of which the first takes the name. */
int cby_rename_no_replace(int from, const char *source, int to, const char *destination);

#endif
