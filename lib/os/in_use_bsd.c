/* On macOS and FreeBSD, F_GETLK sees a flock, so the flock alone says that a directory is in use.
 */
#include "os/in_use.h"

#if CBY_BSD

#include <fcntl.h>
#include <unistd.h>

int cby_in_use_set(int fd)
{
    (void)fd;
    return 0;
}

static int lock_type(int fd)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

    return CBY_RETRY(fcntl(fd, F_GETLK, &range)) < 0 ? -1 : range.l_type;
}

int cby_in_use_test(int root, int fd)
{
    int type = lock_type(fd);

    (void)root;
    return type < 0 ? -1 : type != F_UNLCK;
}

int cby_in_use_is_shared(int fd)
{
    int type = lock_type(fd);

    return type < 0 ? -1 : type == F_RDLCK;
}

#endif
