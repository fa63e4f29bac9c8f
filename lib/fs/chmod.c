/* Changes the mode of a file or a directory. */
#include "fs/stored_mode.h"
#include "fs/warn.h"
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/modes.h"
#include "resolve/lookup.h"

#include <string.h>

/* ENOSYS means that there is no /proc, the only way to a file that cannot be opened. */
static int fail_to_set(const struct cby_entry *entry, cubby_error **error)
{
    return cby_entry_fail(error, errno == ENOSYS ? EACCES : errno, CUBBY_REASON_SYSTEM, entry,
                          "cannot set the mode");
}

/* The file must be the one that was examined, and still have no other name. */
static int chmod_unreadable_file(const struct cby_entry *entry, const struct cby_stat *examined,
                                 mode_t mode, cubby_error **error)
{
    struct cby_stat status;
    int fd = cby_pin(entry->parent, entry->name);
    int result = fd < 0 ? -1 : cby_stat_fd(fd, &status);

    if (fd < 0 && errno == ENOSYS)
        result = cby_chmod_no_follow(entry->parent, entry->name, mode);
    else if (result == 0 && (!cby_same_inode(&status, examined) || status.links != 1 ||
                             status.type != CUBBY_TYPE_FILE))
        result = cby_entry_fail(error, EMLINK, CUBBY_REASON_HARDLINK, entry,
                                "was replaced or linked, so its hard links cannot be counted");
    else if (result == 0)
        result = cby_chmod_pinned(fd, mode);
    cby_close(&fd);
    return result < 0 ? fail_to_set(entry, error) : 0;
}

static bool may_hold_entries(const struct cby_entry *entry)
{
    cby_stream *stream = NULL;
    cubby_error *failure = NULL;
    const char *name = "";

    if (cby_entry_open_stream(entry, &stream, &failure) == 0 && cby_stream_next(stream, &name) < 0)
        name = "";
    cby_stream_close(&stream);
    cubby_error_free(&failure);
    return name != NULL;
}

/* Windows lets anyone pass through a directory, and a mode that is not private leaves its ACL. */
static int warn_on_windows(const struct cby_entry *entry, const struct cby_stat *status,
                           mode_t mode, cubby_error **error)
{
    bool is_private = (mode & 077) == 0;

    if (status->type != CUBBY_TYPE_FILE && status->type != CUBBY_TYPE_DIRECTORY)
        return 0;

    int result = cby_check_storable(entry, status->type, mode, error);

    if (result < 0 || status->type == CUBBY_TYPE_FILE)
        return result;
    if (is_private && (status->mode & 077) != 0 && may_hold_entries(entry))
        return cby_entry_warn(error, entry, "on Windows, this does not protect what it holds now");
    if (!is_private && (status->mode & 022 & ~mode) != 0)
        return cby_entry_warn(error, entry, "its ACL still lets other users change it");
    return 0;
}

/* The mode belongs to the file, so a hard link could change one that lies outside. */
static int change(const struct cby_entry *entry, mode_t mode, cubby_error **error)
{
    struct cby_stat status, opened;
    int fd = -1;
    int result = cby_entry_status(entry, &status, error);

    if (CBY_WINDOWS && result == 0)
        result = warn_on_windows(entry, &status, mode, error);
    if (result < 0)
        return result;

    bool is_directory = status.type == CUBBY_TYPE_DIRECTORY;

    result = is_directory ? cby_entry_open_directory(entry, O_RDONLY, &fd, error)
                          : cby_entry_open_file(entry, O_RDONLY, 0, true, &fd, &opened, error);
    if (result < 0 && !cby_error_ignore(error, EACCES))
        return result;
    if (result < 0 && !is_directory)
        return chmod_unreadable_file(entry, &status, mode, error);
    result =
        fd >= 0 ? cby_chmod_fd(fd, mode) : cby_chmod_directory(entry->parent, entry->name, mode);
    cby_close(&fd);
    return result < 0 ? fail_to_set(entry, error) : 0;
}

static int change_path(cubby_dir *dir, const char *path, mode_t mode, cubby_error **error)
{
    struct cby_lookup lookup;
    int result = cby_lookup_parse(&lookup, dir, path, CBY_FOLLOW_ALL, error);

    if (result == 0 && strcmp(lookup.path, ".") == 0)
        result = cby_entry_fail(error, EXDEV, CUBBY_REASON_ESCAPE, &lookup.entry,
                                "only what is beneath this directory can have its mode changed");
    if (result == 0)
        result = cby_lookup_check_write(&lookup, CBY_TYPE_NONE, error);
    if (result == 0)
        result = cby_lookup_open_parent(&lookup, error);
    if (result == 0)
        result = change(&lookup.entry, mode, error);
    cby_lookup_close(&lookup);
    return result;
}

int cubby_dir_chmod(cubby_dir *dir, const char *path, uint32_t mode, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_check_mode(mode, &failure) == 0)
        (void)change_path(dir, path, (mode_t)mode, &failure);
    return cby_dir_return(dir, "chmod", failure, error);
}
