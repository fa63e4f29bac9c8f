/* Linux and FreeBSD have no call that tells, and their file systems do not fold by default. */
#include "os/spelling.h"

#if !CBY_DARWIN

int cby_other_spelling(int dir, const char *name, char stored[static CBY_SPELLING_SIZE])
{
    (void)dir, (void)name;
    *stored = '\0';
    return 0;
}

#endif
