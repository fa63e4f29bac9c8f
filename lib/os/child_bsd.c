/* On macOS and FreeBSD, init reaps every orphan at once, and there is no /proc. */
#include "os/child.h"

#if CBY_BSD

#include <dlfcn.h>
#include <string.h>

void cby_adopt_orphans(void)
{
}

bool cby_is_zombie(pid_t pid)
{
    (void)pid;
    return false;
}

const char *cby_own_program(void)
{
    return NULL;
}

const char *cby_own_library(void)
{
    static const char here = 0;
    Dl_info object;

    if (dladdr(&here, &object) == 0 || strstr(object.dli_fname, "/libcubby.") == NULL)
        return NULL;
    return object.dli_fname;
}

#endif
