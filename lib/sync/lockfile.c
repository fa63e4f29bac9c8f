/* Opening, locking and unlocking a file that other programs and other users lock too. */
#include "sync/lockfile.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/flock.h"

/* What a step returns when the name leads to another file by now, or to none. */
#define REPLACED 2
/* And when the file must be open for writing, as it must for an exclusive lock on NFS. */
#define NEEDS_WRITING 3

/* O_NONBLOCK keeps a FIFO from blocking the open, before it is refused. */
#define OPEN_FLAGS (O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)

static int fail_errno(const struct cby_lockfile *file, const char *doing, cubby_error **error)
{
    return cby_fail(error, errno, CUBBY_REASON_SYSTEM, file->path, "cannot %s", doing);
}

static int check_type(const struct cby_lockfile *file, cubby_type type, cubby_error **error)
{
    if (CBY_WINDOWS && type == CUBBY_TYPE_DIRECTORY)
        return cby_fail(error, ENOTSUP, CUBBY_REASON_SYSTEM, file->path,
                        "Windows cannot lock a directory; name a file in it");
    if (type == CUBBY_TYPE_FILE || type == CUBBY_TYPE_DIRECTORY)
        return 0;
    if (type == CUBBY_TYPE_SYMLINK)
        return cby_fail(error, ELOOP, CUBBY_REASON_SYMLINK, file->path,
                        "a lock file may not be a symlink; name the file that it leads to");
    return cby_fail(error, EACCES, CUBBY_REASON_SPECIAL, file->path, "a lock file may not be %s",
                    cby_type_name(type));
}

static int fail_open(const struct cby_lockfile *file, const char *doing, cubby_error **error)
{
    int code = errno;
    struct cby_stat status;

    if (cby_lstat_path(file->path, &status) == 0) {
        if (check_type(file, status.type, error) < 0)
            return cby_error_result(error);
        if (code == EACCES)
            return cby_fail(error, code, CUBBY_REASON_SYSTEM, file->path,
                            "cannot %s, which uid %lu owns with mode %04o", doing,
                            (unsigned long)status.uid, (unsigned)status.mode);
    }
    errno = code;
    return fail_errno(file, doing, error);
}

/* O_CREAT comes second: Linux may refuse it for another user's file in a sticky directory. */
static int open_file(struct cby_lockfile *file, int access, cubby_error **error)
{
    const char *doing =
        access == O_RDONLY ? "open the lock file" : "open the lock file for writing";
    int fd = cby_open(file->path, access | OPEN_FLAGS);

    if (fd < 0 && errno == ENOENT) {
        doing = "make the lock file";
        fd = cby_open_at(AT_FDCWD, file->path, access | OPEN_FLAGS | O_CREAT | O_EXCL, 0666);
        if (fd < 0 && errno == EEXIST)
            return REPLACED;
    }
    file->fd = cby_above_stdio(fd);
    if (file->fd < 0)
        return fail_open(file, doing, error);
    if (cby_stat_fd(file->fd, &file->status) < 0)
        return cby_is_gone_errno(errno) ? REPLACED
                                        : fail_errno(file, "examine the lock file", error);
    return check_type(file, file->status.type, error);
}

static int still_named(const struct cby_lockfile *file, cubby_error **error)
{
    struct cby_stat named;

    if (cby_lstat_path(file->path, &named) < 0)
        return cby_is_gone_errno(errno) ? REPLACED
                                        : fail_errno(file, "examine the lock file", error);
    return cby_same_inode(&named, &file->status) ? 0 : REPLACED;
}

static int lock_file(const struct cby_lockfile *file, int access, bool may_sleep,
                     cubby_error **error)
{
    enum cby_flock_mode mode = file->shared ? CBY_FLOCK_SHARED : CBY_FLOCK_EXCLUSIVE;

    if ((may_sleep ? cby_flock_blocking(file->fd, mode) : cby_flock(file->fd, mode)) == 0)
        return still_named(file, error);
    if (errno == EBADF && access == O_RDONLY)
        return NEEDS_WRITING;
    return errno == EWOULDBLOCK && !may_sleep ? CBY_LOCKFILE_TAKEN
                                              : fail_errno(file, "flock the lock file", error);
}

int cby_lockfile_try(struct cby_lockfile *file, bool may_sleep, cubby_error **error)
{
    int access = O_RDONLY, result;

    file->fd = -1;
    do {
        result = open_file(file, access, error);
        if (result == 0)
            result = lock_file(file, access, may_sleep, error);
        if (result != 0)
            cby_close(&file->fd);
        if (result == NEEDS_WRITING)
            access = O_RDWR;
    } while (result == REPLACED || result == NEEDS_WRITING);
    return result;
}

int cby_lockfile_check(const struct cby_lockfile *file, cubby_error **error)
{
    int result = still_named(file, error);

    if (result != REPLACED)
        return result;
    return cby_fail(error, ESTALE, CUBBY_REASON_STALE, file->path,
                    "the file was removed or replaced while it was locked, so it may have had a "
                    "second holder since");
}

/* Unlocks explicitly. Closing is not enough while a child has the descriptor. */
int cby_lockfile_release(struct cby_lockfile *file, cubby_error **error)
{
    if (cby_flock_release(file->fd) < 0)
        (void)fail_errno(file, "unlock the lock file", error);
    cby_close(&file->fd);
    return *error != NULL ? cby_error_result(error) : 0;
}
