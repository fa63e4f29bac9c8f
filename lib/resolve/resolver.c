/* The kernel's resolver, openat2(2), and the choice between it and the walk. */
#include "resolve/resolver.h"

#include "os/beneath.h"
#include "os/fd.h"
#include "os/file.h"
#include "resolve/walk.h"

#include <string.h>

static bool lacks(const cubby_dir *dir, unsigned feature)
{
    return (atomic_load_explicit(&dir->lacks, memory_order_relaxed) & feature) != 0;
}

static int open_beneath(const cubby_dir *dir, const char *path, int flags, unsigned how)
{
    if ((dir->flags & CUBBY_OPTION_CROSS_MOUNTS) != 0)
        how |= CBY_BENEATH_CROSS_MOUNTS;
    return cby_open_beneath(dir->fd, path, flags, how);
}

/* A seccomp filter refuses openat2 with one of these. */
static bool may_be_filtered(int code)
{
    return code == ENOSYS || code == EPERM;
}

/*
 * Opening a file can give a real EPERM. Opening the handle's own directory gives only a filter's.
 */
bool cby_kernel_confines(cubby_dir *dir)
{
    if (lacks(dir, CBY_LACKS_OPENAT2))
        return false;

    int fd = open_beneath(dir, ".", CBY_O_SEARCH | O_DIRECTORY, 0);
    bool missing = fd < 0 && may_be_filtered(errno);

    cby_close(&fd);
    if (missing)
        atomic_fetch_or(&dir->lacks, CBY_LACKS_OPENAT2);
    return !missing;
}

static int fail_openat2(const cubby_dir *dir, const char *path, int code, const char *otherwise,
                        cubby_error **error)
{
    if (code == ELOOP)
        return cby_refuse_symlink(error, dir, path);
    /* EXDEV also means that a directory was moved out while the kernel was passing through it. */
    if (code == EXDEV && (dir->flags & CUBBY_OPTION_CROSS_MOUNTS) != 0)
        return cby_dir_fail(error, EXDEV, CUBBY_REASON_ESCAPE, dir, path,
                            "it was moved out of the directory while it was being opened");
    if (code == EXDEV)
        return cby_refuse_mount(error, dir, path);
    return cby_dir_fail(error, code, CUBBY_REASON_SYSTEM, dir, path, "%s", otherwise);
}

/* Opens the part of path that lies before end. */
static int resolve(cubby_dir *dir, char *path, char *end, int access, int *fd, cubby_error **error)
{
    if (!lacks(dir, CBY_LACKS_OPENAT2)) {
        char kept = *end;

        *end = '\0';
        *fd = open_beneath(dir, path, access | O_DIRECTORY, 0);
        *end = kept;
        if (*fd >= 0)
            return 0;

        int code = errno;

        if (!may_be_filtered(code) || cby_kernel_confines(dir))
            return fail_openat2(dir, path, code, "cannot open a directory on the path", error);
    }
    return cby_walk(dir, path, end, access, 0, fd, error);
}

int cby_resolve_directory(cubby_dir *dir, char *path, int access, int *fd, cubby_error **error)
{
    return resolve(dir, path, strchr(path, '\0'), access, fd, error);
}

int cby_resolve_parent(cubby_dir *dir, char *path, int *fd, cubby_error **error)
{
    return resolve(dir, path, strrchr(path, '/'), CBY_O_SEARCH, fd, error);
}

/*
 * Opens a regular file on a kernel that cannot check the type itself. O_NONBLOCK keeps a FIFO from
 * stopping us.
 */
static int open_then_check_type(const cubby_dir *dir, const char *path)
{
    struct cby_stat status = {0};
    int fd = open_beneath(dir, path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0);

    if (fd < 0)
        return -1;
    if (cby_stat_fd(fd, &status) == 0 && status.type == CUBBY_TYPE_FILE &&
        cby_set_open_flags(fd, 0) == 0)
        return fd;
    cby_close(&fd);
    errno = ENXIO;
    return -1;
}

static int open_regular(cubby_dir *dir, const char *path)
{
    if (lacks(dir, CBY_LACKS_REGULAR))
        return open_then_check_type(dir, path);

    int fd = open_beneath(dir, path, O_RDONLY, CBY_BENEATH_REGULAR);

    if (fd >= 0 || errno != EINVAL)
        return fd;
    /* The EINVAL was the flag's only if it goes away with the flag. */
    fd = open_then_check_type(dir, path);
    if (fd >= 0 || errno != EINVAL)
        atomic_fetch_or(&dir->lacks, CBY_LACKS_REGULAR);
    return fd;
}

int cby_resolve_file(cubby_dir *dir, const char *path, int *fd, cubby_error **error)
{
    *fd = -1;
    if (lacks(dir, CBY_LACKS_OPENAT2))
        return 0;
    *fd = open_regular(dir, path);
    if (*fd >= 0)
        return 0;
    if (errno == ENOENT || errno == ELOOP || errno == EXDEV)
        return fail_openat2(dir, path, errno, "cannot open the file", error);
    if (may_be_filtered(errno))
        (void)cby_kernel_confines(dir);
    return 0;
}
