/* On macOS and FreeBSD, init reaps every orphan at once, and there is no /proc. */
#include "os/child.h"

#if CBY_BSD

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#if CBY_DARWIN
#include <libproc.h>
#else
#include <sys/sysctl.h>
#include <sys/user.h>
#endif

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

bool cby_program_path(pid_t pid, char *path, size_t size)
{
#if CBY_DARWIN
    return proc_pidpath(pid, path, (uint32_t)size) > 0;
#else
    const int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PATHNAME, pid};

    return sysctl(name, 4, path, &size, NULL, 0) == 0 && size > 1;
#endif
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
