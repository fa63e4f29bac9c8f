/*
 * The lists of processes and of their descriptors, read from /proc. Nothing here allocates, since
 * the supervisor asks after a fork.
 */
#include "bsd-rules/include/libproc.h"
#include "bsd-rules/include/sys/user.h"
#include "bsd-rules/rules.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The caller's buffer. Without one, size still counts. */
struct output {
    char *buffer;
    size_t room, size;
    bool is_cut;
};

typedef void visit_fn(struct output *output, int owner, int number);

static void put(struct output *output, const void *record, size_t size)
{
    output->is_cut |= output->buffer != NULL && output->size + size > output->room;
    if (output->is_cut)
        return;
    if (output->buffer != NULL)
        memcpy(output->buffer + output->size, record, size);
    output->size += size;
}

/* Visits the numbers in a directory, except the descriptor that reads it. */
static int each_number(const char *path, bool is_own_table, visit_fn *visit, struct output *output,
                       int owner)
{
    _Alignas(struct dirent64) char entries[4096];
    int fd = linux_openat64(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return fail(errno == ENOENT ? ESRCH : EPERM);
    for (ssize_t size; (size = getdents64(fd, entries, sizeof(entries))) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            char *end;
            long number = strtol(entry->d_name, &end, 10);

            if (*end == '\0' && !(is_own_table && number == fd))
                visit(output, owner, (int)number);
            at += entry->d_reclen;
        }
    }
    return close(fd);
}

static int each_descriptor(int pid, visit_fn *visit, struct output *output)
{
    char path[64];

    (void)snprintf(path, sizeof(path), "/proc/%d/fd", pid);
    return each_number(path, pid == getpid(), visit, output, pid);
}

/* Both systems' records start with the pid, and here have nothing else. */
static void put_process(struct output *output, int uid, int pid)
{
    struct stat status;
    char path[64];

    (void)snprintf(path, sizeof(path), "/proc/%d", pid);
    if (stat(path, &status) == 0 && status.st_uid == (uid_t)uid)
        put(output, &pid, sizeof(pid));
}

/* The mode of the link in /proc shows how the file was opened. */
static int examine(int pid, int fd, struct stat *status, bool *writes)
{
    char path[64];

    (void)snprintf(path, sizeof(path), "/proc/%d/fd/%d", pid, fd);
    if (lstat(path, status) < 0)
        return fail(EBADF);
    *writes = (status->st_mode & S_IWUSR) != 0;
    return stat(path, status) < 0 ? fail(EBADF) : 0;
}

/* Writes the program's path with a NUL, and returns its length. */
static int program_path(int pid, char *path, size_t size)
{
    char link[32];

    (void)snprintf(link, sizeof(link), "/proc/%d/exe", pid);

    ssize_t length = readlink(link, path, size);

    if (length < 0 || (size_t)length == size)
        return fail(length < 0 ? ESRCH : ENOMEM);
    path[length] = '\0';
    return (int)length;
}

/* ---- macOS. A failure is 0, with errno: libproc.c. A list is cut to fit: proc_pidfdlist. ---- */

static int finish_list(int result, const struct output *output, size_t record)
{
    /* Asked for the size, XNU adds room for 20 more. */
    return result < 0 ? 0 : (int)(output->size + (output->buffer == NULL ? 20 * record : 0));
}

int proc_listpids(uint32_t type, uint32_t uid, void *buffer, int size)
{
    struct output output = {.buffer = buffer, .room = (size_t)size};
    int result = type != PROC_UID_ONLY
                     ? fail(EINVAL)
                     : each_number("/proc", false, put_process, &output, (int)uid);

    return finish_list(result, &output, sizeof(int));
}

static void put_fdinfo(struct output *output, int pid, int fd)
{
    struct stat status;
    bool writes, is_socket = examine(pid, fd, &status, &writes) == 0 && S_ISSOCK(status.st_mode);
    struct proc_fdinfo info = {fd, is_socket ? PROX_FDTYPE_SOCKET : PROX_FDTYPE_VNODE};

    put(output, &info, sizeof(info));
}

int proc_pidinfo(int pid, int flavor, uint64_t argument, void *buffer, int size)
{
    struct output output = {.buffer = buffer, .room = (size_t)size};
    int result = flavor != PROC_PIDLISTFDS || argument != 0
                     ? fail(EINVAL)
                     : each_descriptor(pid, put_fdinfo, &output);

    return finish_list(result, &output, sizeof(struct proc_fdinfo));
}

/* libproc.c: proc_pidpath wants room for 1 to 4 times MAXPATHLEN. */
int proc_pidpath(int pid, void *buffer, uint32_t size)
{
    int length = size < 1024   ? fail(ENOMEM)
                 : size > 4096 ? fail(EOVERFLOW)
                               : program_path(pid, buffer, size);

    return length < 0 ? 0 : length;
}

/* XNU: pid_vnodeinfo, fill_fileinfo. */
int proc_pidfdinfo(int pid, int fd, int flavor, void *buffer, int size)
{
    struct vnode_fdinfo *info = buffer;
    struct stat status;
    bool writes;

    errno = EINVAL;
    if (flavor != PROC_PIDFDVNODEINFO || size < (int)sizeof(*info) ||
        examine(pid, fd, &status, &writes) < 0)
        return 0;
    info->pfi.fi_openflags = writes ? BSD_FWRITE : 0;
    info->pvi.vi_stat =
        (struct vinfo_stat){(uint32_t)status.st_dev, (uint16_t)status.st_mode, status.st_ino};
    return sizeof(*info);
}

/* ---- FreeBSD: vn_fill_kinfo, vn_fill_kinfo_vnode. A record is cut after its path. ---- */

static void put_kinfo_file(struct output *output, int pid, int fd)
{
    struct kinfo_file file = {.kf_structsize = offsetof(struct kinfo_file, kf_path) + 8};
    struct stat status;
    bool writes;

    if (examine(pid, fd, &status, &writes) < 0)
        return;
    file.kf_type = S_ISFIFO(status.st_mode) ? KF_TYPE_FIFO : KF_TYPE_VNODE;
    file.kf_flags = writes ? KF_FLAG_WRITE : 0;
    file.kf_un.kf_file.kf_file_fsid = status.st_dev;
    file.kf_un.kf_file.kf_file_fileid = status.st_ino;
    put(output, &file, (size_t)file.kf_structsize);
}

int sysctl(const int *name, unsigned length, void *old, size_t *old_size, const void *new,
           size_t new_size)
{
    struct output output = {.buffer = old, .room = old != NULL ? *old_size : 0};

    /* FreeBSD: sysctl_kern_proc_pathname. The size counts the NUL. */
    if (length == 4 && name[1] == KERN_PROC && name[2] == KERN_PROC_PATHNAME && old != NULL) {
        int found = program_path(name[3], old, *old_size);

        *old_size = (size_t)found + 1;
        return found < 0 ? -1 : 0;
    }
    if (length != 4 || name[0] != CTL_KERN || name[1] != KERN_PROC || new != NULL ||
        new_size != 0 || (name[2] != KERN_PROC_UID && name[2] != KERN_PROC_FILEDESC))
        return fail(ENOENT);

    int result = name[2] == KERN_PROC_UID
                     ? each_number("/proc", false, put_process, &output, name[3])
                     : each_descriptor(name[3], put_kinfo_file, &output);

    *old_size = output.size;
    return output.is_cut ? fail(ENOMEM) : result;
}
