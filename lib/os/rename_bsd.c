/* renameatx_np(2) on macOS. FreeBSD has nothing like it. */
#include "os/rename.h"

#if CBY_BSD

#include <stdio.h>

int cby_rename_exclusive(int from, const char *source, int to, const char *destination)
{
#if CBY_DARWIN
    return CBY_RETRY(renameatx_np(from, source, to, destination, RENAME_EXCL));
#else
    (void)from, (void)source, (void)to, (void)destination;
    return cby_unsupported();
#endif
}

#endif
