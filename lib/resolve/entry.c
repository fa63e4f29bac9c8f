/*
 * Examines and opens single names. A name is checked only for a clearer error; the open
 * descriptor's check decides.
 */
#include "resolve/entry.h"

#include "base/windows_path.h"
#include "os/fd.h"
#include "os/file.h"

#include <stdlib.h>

/* How often to try again when the entry changes between two calls. */
#define ATTEMPTS 64
#define TARGET_SIZE 4096

static int check_mount(const struct cby_entry *entry, const struct cby_stat *status,
                       cubby_error **error)
{
    const cubby_dir *dir = entry->dir;

    if ((dir->flags & CUBBY_OPTION_CROSS_MOUNTS) != 0 || cby_same_mount(&dir->status, status))
        return 0;
    return cby_refuse_mount(error, dir, entry->path);
}

static int examine(const struct cby_entry *entry, int fd, const char *name, struct cby_stat *status,
                   cubby_error **error)
{
    if (cby_stat_with_mount(fd, name, status) < 0)
        return cby_entry_fail_errno(error, entry, "cannot look it up");
    return check_mount(entry, status, error);
}

int cby_entry_status(const struct cby_entry *entry, struct cby_stat *status, cubby_error **error)
{
    return examine(entry, entry->parent, entry->name, status, error);
}

int cby_entry_probe(const struct cby_entry *entry, struct cby_stat *status, cubby_error **error)
{
    if (cby_stat_with_mount(entry->parent, entry->name, status) == 0)
        return check_mount(entry, status, error);
    *status = (struct cby_stat){0};
    return errno == ENOENT ? 0 : cby_entry_fail_errno(error, entry, "cannot look it up");
}

int cby_entry_need_file(const struct cby_entry *entry, cubby_type type, cubby_error **error)
{
    if (type == CUBBY_TYPE_FILE)
        return 0;
    if (type == CUBBY_TYPE_SYMLINK)
        return cby_refuse_symlink(error, entry->dir, entry->path);
    if (type == CUBBY_TYPE_DIRECTORY)
        return cby_entry_fail(error, EISDIR, CUBBY_REASON_SYSTEM, entry, "a file is needed here");
    return cby_entry_fail(error, EPERM, CUBBY_REASON_SPECIAL, entry, "is %s, not a regular file",
                          cby_type_name(type));
}

int cby_entry_need_directory(const struct cby_entry *entry, cubby_type type, cubby_error **error)
{
    if (type == CUBBY_TYPE_DIRECTORY)
        return 0;
    if (type == CUBBY_TYPE_SYMLINK)
        return cby_refuse_symlink(error, entry->dir, entry->path);
    return cby_entry_fail(error, ENOTDIR, CUBBY_REASON_SYSTEM, entry,
                          "found %s where a directory is needed", cby_type_name(type));
}

int cby_entry_open_directory(const struct cby_entry *entry, int access, int *fd,
                             cubby_error **error)
{
    int flags = access | O_DIRECTORY | O_NOFOLLOW;
    struct cby_stat status;
    int result = 0;

    for (int left = ATTEMPTS; (*fd = cby_open_at(entry->parent, entry->name, flags, 0)) < 0;) {
        int code = errno;

        if (code == ELOOP)
            return cby_refuse_symlink(error, entry->dir, entry->path);
        /* ENOTDIR may hide a symlink, and either of these a mount. */
        if (code == ENOTDIR || code == EACCES)
            result = cby_entry_status(entry, &status, error);
        if (result == 0 && code == ENOTDIR)
            result = cby_entry_need_directory(entry, status.type, error);
        if (result < 0)
            return result;
        if (code != ENOTDIR || --left == 0)
            return cby_entry_fail(error, code, CUBBY_REASON_SYSTEM, entry,
                                  "cannot open a directory on the path");
    }
    if ((entry->dir->flags & CUBBY_OPTION_CROSS_MOUNTS) == 0)
        result = examine(entry, *fd, "", &status, error);
    if (result < 0)
        cby_close(fd);
    return result;
}

static int check_file(const struct cby_entry *entry, const struct cby_stat *status, bool sole_name,
                      cubby_error **error)
{
    int result = cby_entry_need_file(entry, status->type, error);

    if (result < 0 || !sole_name || status->links <= 1)
        return result;
    return cby_entry_fail(error, EMLINK, CUBBY_REASON_HARDLINK, entry,
                          "has %llu hard links, and another may lie outside the directory",
                          (unsigned long long)status->links);
}

/* Checks the name before the open, because opening a device or a FIFO has side effects. */
static int check_name(const struct cby_entry *entry, bool sole_name, struct cby_stat *status,
                      cubby_error **error)
{
    int result = cby_entry_probe(entry, status, error);

    if (result < 0 || status->type == CBY_TYPE_NONE)
        return result;
    return check_file(entry, status, sole_name, error);
}

static int open_and_check(const struct cby_entry *entry, int flags, mode_t mode, bool sole_name,
                          int *fd, struct cby_stat *status, cubby_error **error)
{
    flags |= O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    *fd = cby_open_at(entry->parent, entry->name, flags, mode);
    if (*fd < 0 && errno == ELOOP)
        return cby_refuse_symlink(error, entry->dir, entry->path);
    if (*fd < 0 && errno == ENXIO)
        return cby_entry_fail(error, EPERM, CUBBY_REASON_SPECIAL, entry, "is not a regular file");
    if (*fd < 0)
        return cby_entry_fail_errno(error, entry, "cannot open the file");

    int result = examine(entry, *fd, "", status, error);

    if (result == 0)
        result = check_file(entry, status, sole_name, error);
    if (result < 0)
        cby_close(fd);
    return result;
}

int cby_entry_open_file(const struct cby_entry *entry, int flags, mode_t mode, bool sole_name,
                        int *fd, struct cby_stat *status, cubby_error **error)
{
    struct cby_stat named;

    *fd = -1;
    if ((flags & O_EXCL) != 0)
        return open_and_check(entry, flags, mode, sole_name, fd, status, error);

    int result = check_name(entry, sole_name, &named, error);

    for (int left = ATTEMPTS; result == 0 && left > 0; left--) {
        result = open_and_check(entry, flags, mode, sole_name, fd, status, error);
        if (result < 0 || !sole_name)
            return result;
        /*
         * A link count of one proves nothing if our name has gone: the link that is left may be
         * outside.
         */
        result = check_name(entry, sole_name, &named, error);
        if (result == 0 && cby_same_inode(&named, status))
            return 0;
        cby_close(fd);
    }
    if (result < 0)
        return result;
    return cby_entry_fail(error, EMLINK, CUBBY_REASON_HARDLINK, entry,
                          "keeps being replaced, so its hard links cannot be counted");
}

int cby_entry_readlink(const struct cby_entry *entry, char **target, cubby_error **error)
{
    char *text = malloc(TARGET_SIZE + CBY_WINDOWS_SPARE);

    if (text == NULL)
        return cby_fail_memory(error);

    ssize_t length = cby_readlink_at(entry->parent, entry->name, text, TARGET_SIZE);

    if (length < 0 || length == TARGET_SIZE) {
        int code = length < 0 ? errno : ENAMETOOLONG;

        free(text);
        return cby_entry_fail(error, code, CUBBY_REASON_SYSTEM, entry, "%s",
                              code == EINVAL ? "is not a symlink" : "cannot read the link");
    }
    text[length] = '\0';
    *target = text;
    return 0;
}

int cby_entry_open_stream(const struct cby_entry *entry, cby_stream **stream, cubby_error **error)
{
    int fd;
    int result = cby_entry_open_directory(entry, O_RDONLY, &fd, error);

    if (result < 0)
        return result;
    if (cby_stream_open(fd, stream) < 0)
        return cby_entry_fail_errno(error, entry, "cannot list the directory");
    return 0;
}
