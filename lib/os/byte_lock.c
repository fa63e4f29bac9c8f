/* Open-file-description locks or, where there are none, a process's record locks. */
#include "os/byte_lock.h"

#include "os/bsd.h"

#include <fcntl.h>

#ifdef F_OFD_SETLK
#define SET F_OFD_SETLK
#define GET F_OFD_GETLK
#else
#define SET F_SETLK
#define GET F_GETLK
#endif

int64_t cby_byte_lock_random(void)
{
    uint64_t bits;

    arc4random_buf(&bits, sizeof(bits));
    return (int64_t)(bits >> 3 | UINT64_C(1) << 61);
}

/* Returns the lock's type as the call left it. */
static int control(int fd, int command, short type, int64_t byte)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};

    return CBY_RETRY(fcntl(fd, command, &range)) < 0 ? -1 : range.l_type;
}

int cby_byte_lock_set(int fd, int64_t byte)
{
    return control(fd, SET, F_RDLCK, byte) < 0 ? -1 : 0;
}

int cby_byte_lock_clear(int fd, int64_t byte)
{
    return control(fd, SET, F_UNLCK, byte) < 0 ? -1 : 0;
}

int cby_byte_lock_test(int fd, int64_t byte)
{
    int type = control(fd, GET, F_WRLCK, byte);

    return type < 0 ? -1 : type != F_UNLCK;
}
