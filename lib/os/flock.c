/* Whole-file locks. */
#include "os/flock.h"

#include <sys/file.h>

int cby_flock(int fd, enum cby_flock_mode mode)
{
    return CBY_RETRY(flock(fd, (mode == CBY_FLOCK_SHARED ? LOCK_SH : LOCK_EX) | LOCK_NB));
}

int cby_flock_in(int root, int fd, enum cby_flock_mode mode)
{
    (void)root;
    return cby_flock(fd, mode);
}

int cby_flock_blocking(int fd, enum cby_flock_mode mode)
{
    return CBY_RETRY(flock(fd, mode == CBY_FLOCK_SHARED ? LOCK_SH : LOCK_EX));
}

int cby_flock_release(int fd)
{
    return CBY_RETRY(flock(fd, LOCK_UN));
}
