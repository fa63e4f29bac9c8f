/* Reads other processes' descriptors with sysctl(3). */
#include "os/fifo_writers.h"

#if CBY_FREEBSD

#include <sys/types.h>

#include <stdlib.h>
#include <sys/sysctl.h>
#include <sys/user.h>
#include <unistd.h>

/* Reads kern.proc.WHAT.ID, which may grow between the two calls. A hidden one has size 0. */
static int read_table(int what, int id, char **table, size_t *size)
{
    const int name[] = {CTL_KERN, KERN_PROC, what, id};

    *table = NULL;
    while (sysctl(name, 4, NULL, size, NULL, 0) == 0) {
        *size = *size * 2 + 1;
        free(*table);
        if ((*table = malloc(*size)) == NULL)
            break;
        if (sysctl(name, 4, *table, size, NULL, 0) == 0)
            return 0;
        if (errno != ENOMEM)
            break;
    }
    *size = 0;
    /* EBUSY is a process in the middle of an exec. */
    return errno == EBUSY ? 0 : cby_ignore_if_hidden();
}

/* The records differ in size, because each ends with its path. */
static int scan_process(struct cby_fifo_writers *writers, pid_t pid)
{
    char *table;
    size_t size;
    int result = read_table(KERN_PROC_FILEDESC, pid, &table, &size);

    for (size_t at = 0; result == 0 && at < size;) {
        const struct kinfo_file *file = (const void *)(table + at);

        if (file->kf_structsize <= 0)
            break;
        if (file->kf_type == KF_TYPE_FIFO && (file->kf_flags & KF_FLAG_WRITE) != 0)
            result = cby_fifo_writers_add(writers, file->kf_un.kf_file.kf_file_fsid,
                                          file->kf_un.kf_file.kf_file_fileid, pid);
        at += (size_t)file->kf_structsize;
    }
    free(table);
    return result;
}

int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names)
{
    char *table;
    size_t size;
    int result = read_table(KERN_PROC_UID, (int)geteuid(), &table, &size);
    const struct kinfo_proc *processes = (const void *)table;

    (void)names;
    for (size_t i = 0; result == 0 && i < size / sizeof(*processes); i++)
        result = scan_process(writers, processes[i].ki_pid);
    free(table);
    return result;
}

#endif
