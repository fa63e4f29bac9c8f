/* Writes a file's new content beside it and renames that into place, so no failure leaves half. */
#include "replace.h"

#include "alloc.h"
#include "file.h"
#include "path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char acl_name[] = "system.posix_acl_access";

static bool means_no_acl(int error)
{
    return error == ENODATA || error == ENOTSUP;
}

/* The new file may have inherited an ACL from its directory that the old one lacks. */
static bool copy_acl(int fd, const char *path)
{
    char *acl = must_alloc(malloc(XATTR_SIZE_MAX));
    ssize_t size = getxattr(path, acl_name, acl, XATTR_SIZE_MAX);
    bool copied =
        size >= 0 ? fsetxattr(fd, acl_name, acl, (size_t)size, 0) == 0
                  : means_no_acl(errno) && (fremovexattr(fd, acl_name) == 0 || means_no_acl(errno));

    free(acl);
    return copied;
}

static char *fill(int fd, const struct input *input, const char *bytes, size_t size)
{
    const struct stat *status = &input->status;

    if (fchown(fd, status->st_uid, status->st_gid) < 0)
        return format("cannot keep its owner and group: %s", strerror(errno));
    if (!copy_acl(fd, input->path) || fchmod(fd, status->st_mode & ALLPERMS) < 0)
        return format("cannot keep its permissions: %s", strerror(errno));
    return write_all(fd, bytes, size) && fsync(fd) == 0 ? NULL : copy(strerror(errno));
}

static char *write_and_rename(struct inputs *inputs, const struct input *input, char *temporary,
                              const char *bytes, size_t size)
{
    int fd = mkostemp(temporary, O_CLOEXEC);

    if (fd < 0)
        return format("cannot create a file beside it: %s", strerror(errno));
    char *problem = fill(fd, input, bytes, size);
    if (close(fd) < 0 && problem == NULL)
        problem = copy(strerror(errno));
    if (problem == NULL && inputs_refresh(inputs, input->path)->changed)
        problem = copy("it has changed since it was parsed");
    if (problem == NULL && rename(temporary, input->path) < 0)
        problem = copy(strerror(errno));
    if (problem != NULL)
        unlink(temporary);
    return problem;
}

char *replace_file(struct inputs *inputs, const char *path, const char *bytes, size_t size)
{
    const struct input *input = inputs_get(inputs, path);
    sigset_t all;
    sigset_t previous;

    if (input->status.st_nlink > 1)
        return copy("it has other hard links, which would keep the old text");
    /* The rename would succeed anyway, but a read-only file is one that is not to be edited. */
    if ((input->status.st_mode & 0222) == 0)
        return copy("it is read-only");
    char *temporary = format("%.*s.cubby-lint-XXXXXX", (int)(path_base(path) - path), path);
    /* Hold signals back, so that Ctrl-C leaves no temporary file among the sources. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    char *problem = write_and_rename(inputs, input, temporary, bytes, size);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    free(temporary);
    return problem;
}
