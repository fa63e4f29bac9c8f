/* The public calls that remove things. */
#include "fs/remove.h"
#include "os/fd.h"
#include "resolve/resolver.h"

#include <fcntl.h>
#include <unistd.h>

static int unlink_entry(const struct cby_entry *entry, int flags, cubby_error **error)
{
    struct cby_status status;
    int result = cby_entry_status(entry, &status, error);

    if (result < 0)
        return result;
    if (flags == AT_REMOVEDIR)
        result = cby_entry_need_directory(entry, status.stat.st_mode, error);
    else if (S_ISDIR(status.stat.st_mode))
        result = cby_entry_fail(error, EISDIR, CUBBY_REASON_SYSTEM, entry,
                                "a directory takes rmdir or a recursive removal");
    if (result == 0 && CBY_RETRY(unlinkat(entry->parent, entry->name, flags)) < 0)
        result = cby_entry_fail_errno(error, entry, "cannot remove it");
    return result;
}

static int unlink_path(cubby_dir *dir, const char *path, int flags, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_lookup lookup;

    if (cby_lookup_open_to_change(&lookup, dir, path, &failure) == 0)
        (void)unlink_entry(&lookup.entry, flags, &failure);
    cby_lookup_close(&lookup);
    return cby_dir_return(dir, flags == AT_REMOVEDIR ? "rmdir" : "unlink", failure, error);
}

int cubby_dir_unlink(cubby_dir *dir, const char *path, cubby_error **error)
{
    return unlink_path(dir, path, 0, error);
}

int cubby_dir_rmdir(cubby_dir *dir, const char *path, cubby_error **error)
{
    return unlink_path(dir, path, AT_REMOVEDIR, error);
}

int cubby_dir_remove_tree(cubby_dir *dir, const char *path, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_lookup lookup;

    if (cby_lookup_open_to_change(&lookup, dir, path, &failure) == 0)
        (void)cby_remove_entry(&lookup.entry, &failure);
    else
        (void)cby_error_ignore(&failure, ENOENT);
    cby_lookup_close(&lookup);
    return cby_dir_return(dir, "remove", failure, error);
}
