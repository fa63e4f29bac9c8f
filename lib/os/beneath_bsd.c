/* Only Linux can refuse links and mounts in one step, so paths are walked elsewhere. */
#include "os/beneath.h"

#if CBY_BSD || CBY_WINDOWS

int cby_open_beneath(int dir, const char *path, int flags, unsigned how)
{
    (void)dir, (void)path, (void)flags, (void)how;
    return cby_unsupported();
}

#endif
