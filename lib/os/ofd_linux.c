/* F_OFD_SETLK and F_OFD_GETLK. */
#include "os/ofd.h"

#if CBY_LINUX

#include <fcntl.h>
#include <unistd.h>

/* The kernel's numbers, which glibc before 2.20 does not define. */
#define KERNEL_OFD_GETLK 36
#define KERNEL_OFD_SETLK 37

/* Returns the lock's type as the call left it. */
static int control(int fd, int command, short type, int64_t byte)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};

    if (CBY_RETRY(fcntl(fd, command, &range)) < 0)
        return errno == EINVAL ? cby_unsupported() : -1;
    return range.l_type;
}

int cby_ofd_set(int fd, int64_t byte)
{
    return control(fd, KERNEL_OFD_SETLK, F_RDLCK, byte) < 0 ? -1 : 0;
}

int cby_ofd_clear(int fd, int64_t byte)
{
    return control(fd, KERNEL_OFD_SETLK, F_UNLCK, byte) < 0 ? -1 : 0;
}

int cby_ofd_test(int fd, int64_t byte)
{
    int type = control(fd, KERNEL_OFD_GETLK, F_WRLCK, byte);

    return type < 0 ? -1 : type != F_UNLCK;
}

#endif
