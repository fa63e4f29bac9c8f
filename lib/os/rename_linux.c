/* renameat2(2), which not every C library has a function for. */
#include "os/rename.h"

#if CBY_LINUX

#include <sys/syscall.h>
#include <unistd.h>

#define KERNEL_NOREPLACE 0x1

int cby_rename_exclusive(int from, const char *source, int to, const char *destination)
{
#ifdef SYS_renameat2
    return (int)CBY_RETRY(syscall(SYS_renameat2, from, source, to, destination, KERNEL_NOREPLACE));
#else
    (void)from, (void)source, (void)to, (void)destination;
    return cby_unsupported();
#endif
}

#endif
