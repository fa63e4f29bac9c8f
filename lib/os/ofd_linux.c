/* F_OFD_SETLK and F_OFD_GETLK. */
#include "os/ofd.h"

#if CBY_LINUX

#include <fcntl.h>
#include <unistd.h>

/* The kernel's numbers, which glibc before 2.20 does not define. */
#define KERNEL_OFD_GETLK 36
#define KERNEL_OFD_SETLK 37

static int control(int fd, int command, struct flock *range)
{
    range->l_whence = SEEK_SET;
    if (CBY_RETRY(fcntl(fd, command, range)) < 0)
        return errno == EINVAL ? cby_unsupported() : -1;
    return 0;
}

int cby_ofd_set(int fd, int64_t byte)
{
    return control(fd, KERNEL_OFD_SETLK,
                   &(struct flock){.l_type = F_RDLCK, .l_start = byte, .l_len = 1});
}

int cby_ofd_clear(int fd, int64_t byte)
{
    return control(fd, KERNEL_OFD_SETLK,
                   &(struct flock){.l_type = F_UNLCK, .l_start = byte, .l_len = 1});
}

int cby_ofd_find(int fd, int64_t first, int64_t last, int64_t *byte)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = first, .l_len = last - first + 1};

    if (control(fd, KERNEL_OFD_GETLK, &range) < 0)
        return -1;
    *byte = range.l_start > first ? range.l_start : first;
    return range.l_type != F_UNLCK;
}

int cby_ofd_test(int fd, int64_t byte)
{
    return cby_ofd_find(fd, byte, byte, &byte);
}

#endif
