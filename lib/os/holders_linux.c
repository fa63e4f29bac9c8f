/* Reads /proc/locks and /proc/PID/cmdline. */
#include "os/holders.h"

#if CBY_LINUX

#include "os/fd.h"
#include "os/fifo_writers.h"
#include "os/file.h"
#include "os/proc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#define PID_FIELD 4

/* A holder's line is "1: FLOCK ADVISORY WRITE PID MAJOR:MINOR:INODE 0 EOF". Gives PID, or 0. */
static int64_t holder_in(const char *line, const char *file)
{
    const char *at = line;
    char *end;

    for (int field = 0; field < PID_FIELD; field++) {
        if (field == 1 && strncmp(at, "FLOCK ", strlen("FLOCK ")) != 0)
            return 0;
        at += strcspn(at, " \n");
        at += strspn(at, " ");
    }

    int64_t pid = strtoll(at, &end, 10);

    return strncmp(end, file, strlen(file)) == 0 ? pid : 0;
}

int cby_flock_holders(const struct cby_stat *file, void (*visit)(void *context, int64_t pid),
                      void *context)
{
    char wanted[64], *table = NULL;
    int result = cby_proc_read("/proc/locks", &table);

    (void)snprintf(wanted, sizeof(wanted), " %02x:%02x:%llu ", major(file->device),
                   minor(file->device), (unsigned long long)file->inode);
    for (const char *line = table; result == 0 && *line != '\0'; line += *line == '\n') {
        int64_t pid = holder_in(line, wanted);

        if (pid > 0)
            visit(context, pid);
        line += strcspn(line, "\n");
    }
    free(table);
    return result < 0 ? cby_ignore_if_hidden() : 0;
}

bool cby_process_command(int64_t pid, char *command, size_t size)
{
    char path[sizeof("/proc//cmdline") + 20];

    (void)snprintf(path, sizeof(path), "/proc/%lld/cmdline", (long long)pid);

    int fd = cby_open(path, O_RDONLY);
    ssize_t length = fd < 0 ? -1 : cby_read(fd, command, size - 1);

    cby_close(&fd);
    while (length > 0 && command[length - 1] == '\0')
        length--;
    if (length <= 0)
        return false;
    command[length] = '\0';
    while (length-- > 0) {
        if (command[length] == '\0')
            command[length] = ' ';
    }
    return true;
}

#endif
