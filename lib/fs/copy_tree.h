/* Copying a directory and all beneath it. */
#ifndef CBY_FS_COPY_TREE_H
#define CBY_FS_COPY_TREE_H

#include "fs/copy_entry.h"

int cby_copy_tree(struct cby_copy *copy, const struct cby_copy_pair *top);

#endif
