/*
 * Directories above a root that another process is still making. Without an exclusive rename, as on
 * NFS and FreeBSD, one has the umask's mode until its maker's chmod. Unlike an entry of a root it
 * is not repaired, since its owner may have closed it on purpose.
 */
#ifndef CBY_ROOT_HALF_MADE_H
#define CBY_ROOT_HALF_MADE_H

#include "base/error.h"

#include <sys/types.h>

/*
 * After EACCES on the way to path, waits for any such directory there. 1 to try again, because
 * more of path is finished than at the last call with this *finished, which starts at 0; else 0.
 */
int cby_half_made_wait(char *path, uid_t user, size_t *finished, cubby_error **error);

#endif
