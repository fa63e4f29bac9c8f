/* Linux cannot ask about a flock, so the user locks a byte too, where the kernel can. */
#include "os/in_use.h"

#if CBY_LINUX

#include "base/layout.h"
#include "os/bsd.h"
#include "os/clock.h"
#include "os/flock.h"
#include "os/ofd.h"

#define FLOCK_TRIES 4

int cby_in_use_set(int fd)
{
    return cby_ofd_set(fd, CBY_BYTE_IN_USE) == 0 || errno == ENOSYS ? 0 : -1;
}

/* Another tester holds the flock only for a moment, so a refusal counts only if it lasts. */
static int test_by_flock(int fd)
{
    for (int left = FLOCK_TRIES; cby_flock(fd, CBY_FLOCK_EXCLUSIVE) < 0;) {
        if (errno != EWOULDBLOCK)
            return -1;
        if (--left == 0)
            return 1;
        if (cby_sleep(-1, CBY_MILLISECOND + arc4random_uniform(4 * CBY_MILLISECOND)) < 0)
            return -1;
    }
    return cby_flock_release(fd);
}

int cby_in_use_test(int root, int fd)
{
    int result = cby_ofd_test(fd, CBY_BYTE_IN_USE);

    (void)root;
    return result < 0 && errno == ENOSYS ? test_by_flock(fd) : result;
}

int cby_in_use_is_shared(int fd)
{
    (void)fd;
    return cby_unsupported();
}

#endif
