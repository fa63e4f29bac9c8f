/*
 * flock(2) and fcntl(2).
 *
 * Both kernels keep one list of locks for a file. A flock is on it as a lock of every byte, and
 * never has the same owner as a record lock, so each kind blocks the other even through one
 * descriptor. XNU: sys_flock, ofd_to_id, lf_getblock. FreeBSD: lf_blocks.
 *
 * Linux keeps two lists. So each flock here gets a marker: an OFD lock on one very high byte, which
 * the kernel ends together with the flock. Looking at one list and changing the other are two
 * steps, so a flock and a record lock that race may both win. Two flocks never do.
 *
 * Linux already agrees that a flock lasts until the last close of its open file (XNU:
 * vn_closefile), and that any close ends a process's record locks (XNU: fg_drop. FreeBSD: closef).
 */
#include "bsd-rules/rules.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* Record locks lie below SHARED_MARKERS. */
#define MARKERS (INT64_C(1) << 32)
#define EXCLUSIVE_MARKERS (INT64_MAX - MARKERS)
#define SHARED_MARKERS (EXCLUSIVE_MARKERS - MARKERS)

/* Returns the type as the call left it, or -1. */
static int control(int fd, int command, int type, off_t start, off_t end)
{
    struct flock range = {.l_type = (short)type, .l_start = start, .l_len = end - start};

    return linux_fcntl64(fd, command, &range) < 0 ? -1 : range.l_type;
}

static bool finds(int fd, int command, int type, off_t start, off_t end)
{
    int found = control(fd, command, type, start, end);

    return found == F_RDLCK || found == F_WRLCK;
}

/* The type of a flock that blocks a lock of this type, or F_UNLCK. F_GETLK counts fd's own too. */
static int blocking_flock(int fd, int command, int type)
{
    if (finds(fd, command, F_WRLCK, EXCLUSIVE_MARKERS, INT64_MAX))
        return F_WRLCK;
    if (type == F_WRLCK && finds(fd, command, F_WRLCK, SHARED_MARKERS, EXCLUSIVE_MARKERS))
        return F_RDLCK;
    return F_UNLCK;
}

/* Each way of asking overlooks one owner's locks, but not the same owner's. */
static bool record_lock_blocks(int fd, int type)
{
    return finds(fd, F_GETLK, type, 0, SHARED_MARKERS) ||
           finds(fd, F_OFD_GETLK, type, 0, SHARED_MARKERS);
}

/* A write-only descriptor can take only write locks, so each marker has a byte of its own. */
static int mark(int fd, int type)
{
    off_t byte = (type == F_WRLCK ? EXCLUSIVE_MARKERS : SHARED_MARKERS) + arc4random();
    bool readable = (linux_fcntl64(fd, F_GETFL) & O_ACCMODE) != O_WRONLY;

    return control(fd, F_OFD_SETLK, readable ? F_RDLCK : F_WRLCK, byte, byte + 1) < 0 ? -1 : 0;
}

/* XNU refuses every kind of lock on a FIFO: VNOP_ADVLOCK. */
static bool takes_no_locks(int fd)
{
    return DARWIN && is_named_fifo(fd);
}

WRAP(int, flock, (int fd, int operation))
{
    int type = (operation & LOCK_UN) != 0   ? F_UNLCK
               : (operation & LOCK_EX) != 0 ? F_WRLCK
                                            : F_RDLCK;

    if (takes_no_locks(fd))
        return fail(ENOTSUP);
    while (type != F_UNLCK &&
           (record_lock_blocks(fd, type) || blocking_flock(fd, F_OFD_GETLK, type) != F_UNLCK)) {
        if ((operation & LOCK_NB) != 0)
            return fail(EWOULDBLOCK);
        pause_briefly();
    }
    if (control(fd, F_OFD_SETLK, F_UNLCK, SHARED_MARKERS, INT64_MAX) < 0 ||
        linux_flock(fd, operation) < 0)
        return -1;
    return type == F_UNLCK ? 0 : mark(fd, type);
}

static struct flock below_markers(struct flock range)
{
    if (range.l_len == 0 && range.l_whence == SEEK_SET)
        range.l_len = SHARED_MARKERS - range.l_start;
    return range;
}

static int set_record_lock(int fd, int command, const struct flock *wanted)
{
    struct flock range = below_markers(*wanted);

    while (range.l_type != F_UNLCK && blocking_flock(fd, F_GETLK, range.l_type) != F_UNLCK) {
        if (command == F_SETLK || command == F_OFD_SETLK)
            return fail(EAGAIN);
        pause_briefly();
    }
    return linux_fcntl64(fd, command, &range);
}

/* A flock is reported as a lock of the whole file that no process owns: lf_getlock, in both. */
static int get_record_lock(int fd, int command, struct flock *asked)
{
    int type = blocking_flock(fd, F_GETLK, asked->l_type);
    struct flock range = below_markers(*asked);

    if (type != F_UNLCK)
        range = (struct flock){.l_type = (short)type, .l_pid = -1};
    else if (linux_fcntl64(fd, command, &range) < 0)
        return -1;
    if (range.l_type == F_UNLCK)
        asked->l_type = F_UNLCK;
    else
        *asked = range;
    return 0;
}

int bsd_fcntl64(int fd, int command, ...) __asm__("__wrap_fcntl64");
int bsd_fcntl64(int fd, int command, ...)
{
    va_list arguments;

    va_start(arguments, command);

    void *argument = va_arg(arguments, void *);
    bool ofd = command == F_OFD_GETLK || command == F_OFD_SETLK || command == F_OFD_SETLKW;

    va_end(arguments);
    if (DARWIN && command == BSD_F_FULLFSYNC)
        return fsync(fd);
    if (!ofd && command != F_GETLK && command != F_SETLK && command != F_SETLKW)
        return linux_fcntl64(fd, command, argument);
    /* FreeBSD has no OFD locks: kern_fcntl. */
    if (FREEBSD && ofd)
        return fail(EINVAL);
    if (takes_no_locks(fd))
        return fail(ENOTSUP);
    return command == F_GETLK || command == F_OFD_GETLK ? get_record_lock(fd, command, argument)
                                                        : set_record_lock(fd, command, argument);
}
