/* Paths and tables in /proc. */
#include "os/proc.h"

#if CBY_LINUX

#include "base/array.h"
#include "os/fd.h"
#include "os/file.h"

#include <stdio.h>
#include <sys/statfs.h>

#define KERNEL_PROC_MAGIC 0x9fa0
#define READ_SIZE 4096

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

int cby_proc_read(const char *path, char **table)
{
    int fd = cby_open(path, O_RDONLY);
    size_t length = 0, capacity = 0;
    ssize_t count = fd < 0 ? -1 : 1;

    while (count > 0) {
        char *grown = cby_array_grow(*table, &capacity, length + READ_SIZE + 1, 1);

        count = grown == NULL ? -1 : cby_read(fd, (*table = grown) + length, READ_SIZE);
        if (count >= 0)
            grown[length += (size_t)count] = '\0';
    }
    cby_close(&fd);
    return (int)count;
}

#endif
