/* A flock belongs to no process on macOS and FreeBSD, so they cannot say who took one. */
#include "os/holders.h"

#if CBY_BSD

#include "os/bsd.h"
#include "os/child.h"

#include <limits.h>

int cby_flock_holders(const struct cby_stat *file, void (*visit)(void *context, int64_t pid),
                      void *context)
{
    (void)file, (void)visit, (void)context;
    return 0;
}

bool cby_process_command(int64_t pid, char *command, size_t size)
{
    char path[PATH_MAX];

    if (!cby_program_path((pid_t)pid, path, sizeof(path)))
        return false;
    (void)strlcpy(command, path, size);
    return true;
}

#endif
