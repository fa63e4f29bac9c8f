/* Copying a symlink that stays inside the copied tree. */
#ifndef CBY_FS_COPY_LINK_H
#define CBY_FS_COPY_LINK_H

#include "fs/copy_entry.h"
#include "fs/link_proof.h"

int cby_copy_link(struct cby_copy *copy, const struct cby_copy_pair *pair,
                  const struct cby_link_place *place);

#endif
