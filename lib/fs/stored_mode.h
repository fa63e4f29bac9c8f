/* Windows stores only whether an entry is private, and whether a file is read-only. */
#ifndef CBY_FS_STORED_MODE_H
#define CBY_FS_STORED_MODE_H

#include "resolve/entry.h"

/* A mode that a umask would narrow is judged as if that were 022. */
#define CBY_USUAL_UMASK 022

/* On Windows, warns of a mode that was asked for, and that an entry of this type cannot have. */
int cby_check_storable(const struct cby_entry *entry, cubby_type type, mode_t mode,
                       cubby_error **error);

#endif
