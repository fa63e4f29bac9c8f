/* macOS has no closefrom, and a process keeps its name on both systems. */
#include "os/process.h"

#if CBY_BSD

#include <unistd.h>

void cby_close_from(int lowest)
{
#if CBY_DARWIN
    for (int fd = lowest, end = getdtablesize(); fd < end; fd++)
        (void)close(fd);
#else
    closefrom(lowest);
#endif
}

void cby_set_process_name(const char *name)
{
    (void)name;
}

#endif
