/* macOS has no closefrom, and a process keeps its name on both systems. */
#include "os/process.h"

#if CBY_BSD

#include <unistd.h>

#if CBY_DARWIN
#include <libproc.h>
#include <stdbool.h>

/*
 * Closes the descriptors that the kernel lists, which include any above a limit that was lowered.
 * False if it cannot tell that none is left.
 */
static bool close_listed(int lowest)
{
    struct proc_fdinfo files[256];

    for (bool closed = true; closed;) {
        int size = proc_pidinfo(getpid(), PROC_PIDLISTFDS, 0, files, sizeof(files));

        closed = false;
        for (int i = 0; i < size / (int)sizeof(*files); i++)
            closed |= files[i].proc_fd >= lowest && close(files[i].proc_fd) == 0;
        if (size > 0 && size < (int)sizeof(files))
            return true;
    }
    return false;
}

void cby_close_from(int lowest)
{
    for (int fd = lowest, end = close_listed(lowest) ? 0 : getdtablesize(); fd < end; fd++)
        (void)close(fd);
}
#else
void cby_close_from(int lowest)
{
    closefrom(lowest);
}
#endif

void cby_set_process_name(const char *name)
{
    (void)name;
}

#endif
