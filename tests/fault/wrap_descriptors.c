/* Wraps the calls on open files. */
#include "fault/wrap.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define FUSE_MAGIC 0x65735546

// clang-format off
WRAP(int, fstat, (int fd, struct stat *status), (fd, status), ON_NAME, fd, NULL)
WRAP(int, fchmod, (int fd, mode_t mode), (fd, mode), ON_NAME, fd, NULL)
WRAP(int, fchown, (int fd, uid_t user, gid_t group), (fd, user, group), ON_NAME, fd, NULL)
WRAP(int, fremovexattr, (int fd, const char *name), (fd, name), ON_NAME, fd, NULL)
WRAP(int, flock, (int fd, int operation), (fd, operation), CAN_ENOLCK | CAN_ENOMEM | CAN_EINTR |
     CAN_EACCES, fd, NULL)
WRAP(int, ftruncate, (int fd, off_t size), (fd, size), WRITES, fd, NULL)
WRAP(int, syncfs, (int fd), (fd), WRITES, fd, NULL)
WRAP(int, dup2, (int fd, int copy), (fd, copy), CAN_EINTR | CAN_EMFILE, fd, NULL)
WRAP(off_t, lseek, (int fd, off_t offset, int whence), (fd, offset, whence), ON_FILE, fd, NULL)
WRAP(ssize_t, pread, (int fd, void *data, size_t size, off_t offset), (fd, data, size, offset),
     ON_FILE, fd, NULL)
// clang-format on

WRAPPER(read);
WRAPPER(write);
WRAPPER(fsync);
WRAPPER(close);
WRAPPER(fcntl);
WRAPPER(ioctl);
WRAPPER(fstatfs);
WRAPPER(fgetxattr);
WRAPPER(fdopendir);
WRAPPER(readdir);

/* The file with writes that neither fsync nor close has flushed. Only its close can fail. */
static ino_t unflushed;

/* 0 unless it is a regular file. */
static ino_t inode_of(int fd)
{
    struct stat status;
    int saved = errno;
    ino_t inode = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_ino : 0;

    errno = saved;
    return inode;
}

static bool flush(int fd)
{
    bool had_writes = unflushed != 0 && inode_of(fd) == unflushed;

    if (had_writes)
        unflushed = 0;
    return had_writes;
}

/* A pipe has no device to fail. */
ssize_t fault_read(int fd, void *data, size_t size)
{
    return STRIKES(inode_of(fd) != 0 ? ON_FILE : CAN_EINTR, fd, NULL) ? -1 : read(fd, data, size);
}

ssize_t fault_write(int fd, const void *data, size_t size)
{
    ino_t inode = inode_of(fd);

    if (STRIKES(inode != 0 ? WRITES : CAN_EINTR | CAN_ENOMEM, fd, NULL))
        return -1;
    unflushed = inode != 0 ? inode : unflushed;
    return write(fd, data, size);
}

long raw_copy_file_range(const void *caller, va_list list)
{
    int from = va_arg(list, int);
    off_t *in = va_arg(list, off_t *);
    int to = va_arg(list, int);
    off_t *out = va_arg(list, off_t *);
    size_t size = va_arg(list, size_t);

    if (strikes("copy_file_range", caller, WRITES, to, NULL))
        return -1;
    unflushed = inode_of(to);
    return copy_file_range(from, in, to, out, size, 0);
}

int fault_fsync(int fd)
{
    (void)flush(fd);
    return STRIKES(WRITES, fd, NULL) ? -1 : fsync(fd);
}

/* As on Linux, the descriptor is gone even when this fails. */
int fault_close(int fd)
{
    int code = flush(fd) && STRIKES(CAN_EIO | CAN_ENOSPC | CAN_EINTR, fd, NULL) ? errno : 0;

    if (close(fd) < 0)
        complain("descriptor %d is closed twice", fd);
    return code != 0 ? refuse(code) : 0;
}

int fault_fcntl(int fd, int command, ...)
{
    bool locks = command == F_OFD_SETLK || command == F_OFD_GETLK;
    bool copies = command == F_DUPFD || command == F_DUPFD_CLOEXEC;
    va_list list;

    /* A security module may refuse any command. */
    if (STRIKES(locks    ? CAN_ENOLCK | CAN_ENOMEM | CAN_EINTR | CAN_EACCES
                : copies ? CAN_EMFILE | CAN_ENOMEM
                         : CAN_EACCES,
                fd, NULL))
        return -1;
    if (command == F_GETFD || command == F_GETFL)
        return fcntl(fd, command);
    va_start(list, command);
    struct flock *range = locks ? va_arg(list, struct flock *) : NULL;
    int number = locks ? 0 : va_arg(list, int);
    va_end(list);
    return locks ? fcntl(fd, command, range) : fcntl(fd, command, number);
}

int fault_ioctl(int fd, unsigned long request, ...)
{
    va_list list;

    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    return STRIKES(CAN_EACCES | CAN_EINTR, fd, NULL) ? -1 : ioctl(fd, request, argument);
}

int fault_fstatfs(int fd, struct statfs *status)
{
    if (STRIKES(ON_NAME, fd, NULL) || fstatfs(fd, status) < 0)
        return -1;
    if (pretend.on_fuse)
        status->f_type = FUSE_MAGIC;
    if (pretend.read_only)
        status->f_flags |= ST_RDONLY;
    return 0;
}

ssize_t fault_fgetxattr(int fd, const char *name, void *value, size_t size)
{
    if (STRIKES(ON_NAME, fd, NULL))
        return -1;
    return pretend.inherits_acl ? 1 : fgetxattr(fd, name, value, size);
}

DIR *fault_fdopendir(int fd)
{
    return STRIKES(CAN_EIO | CAN_ENOMEM | ALLOCATES, fd, NULL) ? NULL : fdopendir(fd);
}

struct dirent *fault_readdir(DIR *stream)
{
    return STRIKES(ON_FILE, dirfd(stream), NULL) ? NULL : readdir(stream);
}
