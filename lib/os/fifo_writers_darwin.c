/* Reads other processes' descriptors with libproc, whose calls return 0 on failure. */
#include "os/fifo_writers.h"

#if CBY_DARWIN

#include <fcntl.h>
#include <libproc.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The size that it is first told includes room for the list to grow. */
static int list(pid_t pid, void *buffer, int size)
{
    errno = 0;
    return pid < 0 ? proc_listpids(PROC_UID_ONLY, geteuid(), buffer, size)
                   : proc_pidinfo(pid, PROC_PIDLISTFDS, 0, buffer, size);
}

/* Reads a process's descriptors, or with pid -1 the user's pids. Returns their size in bytes. */
static int read_list(pid_t pid, void **items)
{
    int size = list(pid, NULL, 0);

    *items = size > 0 ? malloc((size_t)size) : NULL;
    if (*items != NULL && (size = list(pid, *items, size)) > 0)
        return size;
    return errno == 0 ? 0 : cby_ignore_if_hidden();
}

static int add_if_writer(struct cby_fifo_writers *writers, pid_t pid, int fd)
{
    struct vnode_fdinfo info;
    const struct vinfo_stat *status = &info.pvi.vi_stat;

    /* Whatever keeps a file from being examined, it is not a lock's FIFO that is still open. */
    if (proc_pidfdinfo(pid, fd, PROC_PIDFDVNODEINFO, &info, sizeof(info)) != (int)sizeof(info))
        return errno == ENOMEM ? -1 : 0;
    if (!S_ISFIFO(status->vst_mode) || (info.pfi.fi_openflags & FWRITE) == 0)
        return 0;
    return cby_fifo_writers_add(writers, (uint64_t)(dev_t)status->vst_dev, status->vst_ino, pid);
}

static int scan_process(struct cby_fifo_writers *writers, pid_t pid)
{
    void *buffer;
    int size = read_list(pid, &buffer), result = size < 0 ? -1 : 0;
    const struct proc_fdinfo *files = buffer;

    for (int i = 0; result == 0 && i < size / (int)sizeof(*files); i++) {
        if (files[i].proc_fdtype == PROX_FDTYPE_VNODE)
            result = add_if_writer(writers, pid, files[i].proc_fd);
    }
    free(buffer);
    return result;
}

int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names)
{
    void *buffer;
    int size = read_list(-1, &buffer), result = size < 0 ? -1 : 0;
    const pid_t *pids = buffer;

    (void)names;
    for (int i = 0; result == 0 && i < size / (int)sizeof(*pids); i++)
        result = pids[i] > 0 ? scan_process(writers, pids[i]) : 0;
    free(buffer);
    return result;
}

#endif
