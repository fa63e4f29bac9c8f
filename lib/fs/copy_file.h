/* Copying one regular file. */
#ifndef CBY_FS_COPY_FILE_H
#define CBY_FS_COPY_FILE_H

#include "fs/copy_entry.h"

int cby_copy_file(struct cby_copy *copy, const struct cby_copy_pair *pair);

#endif
