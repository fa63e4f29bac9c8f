/* The user's own entries, whatever the umask, a set-gid parent or a default ACL made of them. */
#include "os/owned.h"

#include "os/bsd.h"
#include "os/fd.h"
#include "os/volume.h"

#include <stdio.h>

#ifdef __linux__
#include <sys/xattr.h>
#endif

#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY)

void cby_fd_path(char path[static CBY_FD_PATH_SIZE], int fd)
{
    (void)snprintf(path, CBY_FD_PATH_SIZE, "/proc/thread-self/fd/%d", fd);
}

void cby_temporary_name(char name[static CBY_TEMPORARY_NAME_SIZE])
{
    (void)snprintf(name, CBY_TEMPORARY_NAME_SIZE, ".cubby-%08x%08x.part", arc4random(),
                   arc4random());
}

/* The mode that repairs the entry, or 0 if it needs no repair or is not ours to repair. */
static mode_t repaired_mode(const struct stat *status, bool mkdir_sets_sticky)
{
    mode_t needed = S_ISDIR(status->st_mode) ? 0700 : S_ISFIFO(status->st_mode) ? 0600 : 0;

    if (status->st_uid != geteuid() || (status->st_mode & 022) != 0 ||
        (status->st_mode & needed) == needed)
        return 0;
    /* With write permission and no sticky bit, an unfinished lock would look like a script's. */
    if (S_ISDIR(status->st_mode) && (status->st_mode & S_IWUSR) == 0 && !mkdir_sets_sticky)
        needed |= S_ISVTX;
    return (status->st_mode & 07777) | needed;
}

#ifdef __linux__

/* Through O_PATH, so that what is repaired and opened is what was examined. */
static int repair_and_open(int parent, const char *name, int flags)
{
    int pinned = CBY_RETRY(openat(parent, name, O_PATH | O_NOFOLLOW | O_CLOEXEC)), fd = -1;
    char path[CBY_FD_PATH_SIZE];
    struct cby_volume volume;
    struct stat status;

    if (pinned >= 0 && CBY_RETRY(fstat(pinned, &status)) == 0 &&
        cby_volume_examine(pinned, &volume) == 0) {
        mode_t mode = repaired_mode(&status, cby_mkdir_sets_sticky(&volume));

        cby_fd_path(path, pinned);
        if (mode == 0 || CBY_RETRY(chmod(path, mode)) == 0)
            fd = CBY_RETRY(open(path, flags & ~O_NOFOLLOW));
        /* The entry is pinned, so this means that there is no /proc. */
        if (S_ISLNK(status.st_mode) || (fd < 0 && errno == ENOENT)) {
            cby_close(&fd);
            errno = EACCES;
        }
    }
    cby_close(&pinned);
    return fd;
}

static int drop_inherited_acl(int fd)
{
    static const char *const names[] = {"system.posix_acl_access", "system.posix_acl_default"};

    if (CBY_RETRY(fgetxattr(fd, names[1], NULL, 0)) < 0)
        return errno == ENODATA || errno == ENOTSUP || errno == ENOSYS ? 0 : -1;
    for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
        if (CBY_RETRY(fremovexattr(fd, names[i])) < 0 && errno != ENODATA)
            return -1;
    }
    return 0;
}

static int rename_unless_taken(int parent, const char *from, const char *to)
{
    return CBY_RETRY(renameat2(parent, from, parent, to, RENAME_NOREPLACE));
}

#else

static int repair_and_open(int parent, const char *name, int flags)
{
    struct stat status;

    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return -1;

    mode_t mode = repaired_mode(&status, false);

    if (mode != 0 && fchmodat(parent, name, mode, AT_SYMLINK_NOFOLLOW) < 0)
        return -1;
    return CBY_RETRY(openat(parent, name, flags));
}

static int drop_inherited_acl(int fd)
{
    (void)fd;
    return 0;
}

static int rename_unless_taken(int parent, const char *from, const char *to)
{
    (void)parent;
    (void)from;
    (void)to;
    errno = ENOSYS;
    return -1;
}

#endif

int cby_open_owned(int parent, const char *name, int flags)
{
    flags |= O_NOFOLLOW | O_CLOEXEC;

    int fd = CBY_RETRY(openat(parent, name, flags));

    return fd < 0 && errno == EACCES ? repair_and_open(parent, name, flags) : fd;
}

int cby_make_private(int fd, const struct stat *status)
{
    if (drop_inherited_acl(fd) < 0)
        return -1;
    /* The group has no access either way, so one that cannot be changed does no harm. */
    if ((status->st_mode & S_ISGID) != 0 && CBY_RETRY(fchown(fd, (uid_t)-1, getegid())) < 0 &&
        errno != EPERM && errno != EINVAL)
        return -1;
    return (status->st_mode & 07777) == 0700 ? 0 : CBY_RETRY(fchmod(fd, 0700));
}

static void remove_keeping_errno(int parent, const char *name)
{
    int saved = errno;

    (void)CBY_RETRY(unlinkat(parent, name, AT_REMOVEDIR));
    errno = saved;
}

static int mkdir_private(int parent, const char *name)
{
    struct stat status;

    if (CBY_RETRY(mkdirat(parent, name, 0700)) < 0)
        return -1;

    int fd = cby_open_owned(parent, name, DIRECTORY_FLAGS);
    int result = fd < 0 || CBY_RETRY(fstat(fd, &status)) < 0 ? -1 : cby_make_private(fd, &status);

    cby_close(&fd);
    if (result < 0)
        remove_keeping_errno(parent, name);
    return result;
}

int cby_mkdir_atomic(int parent, const char *name)
{
    char temporary[CBY_TEMPORARY_NAME_SIZE];

    cby_temporary_name(temporary);
    if (mkdir_private(parent, temporary) < 0)
        return -1;
    if (rename_unless_taken(parent, temporary, name) == 0)
        return 0;
    remove_keeping_errno(parent, temporary);
    /* Where there is no such rename, as on NFS, the directory is half-made for a moment. */
    if ((errno == EINVAL || errno == ENOSYS || errno == EPERM) && mkdir_private(parent, name) == 0)
        return 0;
    return errno == EEXIST ? 0 : -1;
}

static int probe_modes(int fd)
{
    struct stat status;

    if (CBY_RETRY(fstat(fd, &status)) < 0)
        return -1;
    if (status.st_uid != geteuid() || (status.st_mode & 077) != 0 ||
        (status.st_mode & (S_ISVTX | S_IWUSR)) == S_IWUSR)
        return 0;
    if (CBY_RETRY(fchmod(fd, S_ISVTX | 0700)) < 0)
        return errno == EPERM || errno == ENOTSUP || errno == ENOSYS ? 0 : -1;
    if (CBY_RETRY(fstat(fd, &status)) < 0)
        return -1;
    return (status.st_mode & (S_ISVTX | 0777)) == (S_ISVTX | 0700);
}

int cby_keeps_modes(int parent)
{
    char name[CBY_TEMPORARY_NAME_SIZE];

    cby_temporary_name(name);
    if (CBY_RETRY(mkdirat(parent, name, CBY_UNFINISHED_MODE)) < 0)
        return -1;

    int fd = cby_open_owned(parent, name, DIRECTORY_FLAGS);
    int result = fd < 0 ? -1 : probe_modes(fd);

    cby_close(&fd);
    remove_keeping_errno(parent, name);
    return result;
}

int cby_make_fifo(int parent, const char *name)
{
    return CBY_RETRY(mkfifoat(parent, name, 0600));
}
