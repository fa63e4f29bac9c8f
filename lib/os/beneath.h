/* Opening a whole path beneath a directory in one step, with the kernel doing the confining. */
#ifndef CBY_OS_BENEATH_H
#define CBY_OS_BENEATH_H

#include "os/system.h"

#define CBY_BENEATH_CROSS_MOUNTS 0x1U
#define CBY_BENEATH_REGULAR 0x2U /* anything else fails unopened; EINVAL before Linux 7.2 */

/* Follows no symlink and creates nothing. ENOSYS where the kernel cannot do it. */
int cby_open_beneath(int dir, const char *path, int flags, unsigned how);

#endif
