/* Opening a regular file beneath a directory. */
#ifndef CBY_FS_OPEN_H
#define CBY_FS_OPEN_H

#include "resolve/handle.h"

/* -EINVAL for flags or a mode that cubby_file_open does not take. */
int cby_file_check_request(uint64_t flags, uint32_t mode, cubby_error **error);

/* cubby_file_open, for a request that has been checked. */
int cby_file_open(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode, int *fd,
                  cubby_error **error);

#endif
