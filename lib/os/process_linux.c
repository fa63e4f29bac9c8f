/* libbsd's closefrom, and prctl(2). */
#include "os/process.h"

#if CBY_LINUX

#include "os/bsd.h"

#include <sys/prctl.h>

void cby_close_from(int lowest)
{
    closefrom(lowest);
}

void cby_set_process_name(const char *name)
{
    (void)prctl(PR_SET_NAME, name);
}

#endif
