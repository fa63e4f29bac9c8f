/* Finding a file's mount by its path, for kernels that give no mount ids. Only Linux has this. */
#ifndef CBY_OS_MOUNT_TABLE_H
#define CBY_OS_MOUNT_TABLE_H

#include "os/system.h"

#include <stdint.h>

/* 1, with the id of the mount that fd is on; 0 if /proc does not tell. */
int cby_mount_table_find(int fd, uint64_t *mount_id);

#endif
