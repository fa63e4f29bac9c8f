/* Making sure that what was written has been stored. */
#ifndef CBY_FS_FLUSH_H
#define CBY_FS_FLUSH_H

#include "resolve/entry.h"

/* Makes sure that what was written to fd has arrived: on the disk, or at least without an error. */
int cby_flush_file(int fd, bool sync, const struct cby_entry *entry, cubby_error **error);

/* Makes the names in the directory dir durable. file is an open file on it, or -1. */
int cby_sync_directory(int dir, int file, const struct cby_entry *entry, cubby_error **error);

/* Stores all that was written to the volume since the directory dir was opened. */
int cby_sync_all(int dir, const struct cby_entry *entry, cubby_error **error);

#endif
