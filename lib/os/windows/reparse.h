/* What an open handle is: reparse points may stand for other names, or only change how data is
 * kept. */
#ifndef CBY_OS_WINDOWS_REPARSE_H
#define CBY_OS_WINDOWS_REPARSE_H

#include "os/stat.h"
#include "os/windows/nt.h"

/*
 * Symlinks, junctions and mount points are all CUBBY_TYPE_SYMLINK. tag is 0 if the entry is no
 * reparse point.
 */
cubby_type cby_type_of_entry(ULONG attributes, ULONG tag);

/* The same for a handle. *is_reparse_point may be NULL. */
int cby_type_of_handle(HANDLE file, cubby_type *type, bool *is_reparse_point);

#endif
