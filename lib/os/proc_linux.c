/* Paths in /proc. */
#include "os/proc.h"

#if CBY_LINUX

#include <stdio.h>
#include <sys/statfs.h>

#define KERNEL_PROC_MAGIC 0x9fa0

void cby_fd_path(char path[static CBY_FD_PATH_SIZE], int fd)
{
    (void)snprintf(path, CBY_FD_PATH_SIZE, "/proc/thread-self/fd/%d", fd);
}

int cby_fd_path_checked(char path[static CBY_FD_PATH_SIZE], int fd)
{
    struct statfs system;

    cby_fd_path(path, fd);
    if (CBY_RETRY(statfs("/proc/thread-self/fd", &system)) < 0)
        return errno == ENOENT || errno == EACCES ? cby_unsupported() : -1;
    return system.f_type == KERNEL_PROC_MAGIC ? 0 : cby_unsupported();
}

#endif
