/* Removing a tree. */
#ifndef CBY_FS_REMOVE_H
#define CBY_FS_REMOVE_H

#include "resolve/entry.h"

/*
 * Removes the entry and all beneath it. It never leaves the parent's mount, whatever the options.
 */
int cby_remove_entry(const struct cby_entry *entry, cubby_error **error);

#endif
