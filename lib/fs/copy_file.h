/* Copying one regular file. */
#ifndef CBY_FS_COPY_FILE_H
#define CBY_FS_COPY_FILE_H

#include "fs/copy_entry.h"

/* is_top also makes the file's name durable. */
int cby_copy_file(struct cby_copy *copy, const struct cby_copy_pair *pair, bool is_top);

#endif
