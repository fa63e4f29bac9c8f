/* No holder is named on Windows: a busy lock says only how it is held. */
#include "os/holders.h"

#include "os/fifo_writers.h"

int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names)
{
    (void)writers, (void)names;
    return 0;
}

int cby_flock_holders(const struct cby_stat *file, void (*visit)(void *context, int64_t pid),
                      void *context)
{
    (void)file, (void)visit, (void)context;
    return 0;
}

bool cby_process_command(int64_t pid, char *command, size_t size)
{
    (void)pid;
    if (size > 0)
        *command = '\0';
    return false;
}
