/* The public calls that remove things. */
#include "fs/remove.h"
#include "os/file.h"
#include "os/stat.h"
#include "resolve/deny.h"
#include "resolve/entry.h"
#include "resolve/handle.h"
#include "resolve/lookup.h"

static int unlink_entry(const struct cby_entry *entry, bool is_rmdir, cubby_error **error)
{
    struct cby_stat status;
    int result = cby_entry_status(entry, &status, error);

    if (result < 0)
        return result;
    if (is_rmdir)
        result = cby_entry_need_directory(entry, status.type, error);
    else if (status.type == CUBBY_TYPE_DIRECTORY)
        result = cby_entry_fail(error, EISDIR, CUBBY_REASON_SYSTEM, entry,
                                "a directory takes rmdir or a recursive removal");
    if (result == 0 && (is_rmdir ? cby_rmdir_at : cby_unlink_at)(entry->parent, entry->name) < 0)
        result = cby_entry_fail_errno(error, entry, "cannot remove it");
    return result;
}

static int unlink_path(cubby_dir *dir, const char *path, bool is_rmdir, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_lookup lookup;

    if (cby_lookup_open_to_change(&lookup, dir, path, &failure) == 0)
        (void)unlink_entry(&lookup.entry, is_rmdir, &failure);
    cby_lookup_close(&lookup);
    return cby_dir_return(dir, is_rmdir ? "rmdir" : "unlink", failure, error);
}

int cubby_dir_unlink(cubby_dir *dir, const char *path, cubby_error **error)
{
    return unlink_path(dir, path, false, error);
}

int cubby_dir_rmdir(cubby_dir *dir, const char *path, cubby_error **error)
{
    return unlink_path(dir, path, true, error);
}

int cubby_dir_remove_tree(cubby_dir *dir, const char *path, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_lookup lookup;

    if (cby_lookup_open_to_change(&lookup, dir, path, &failure) < 0)
        (void)cby_error_ignore(&failure, ENOENT);
    else if (cby_deny_check_tree(&lookup.entry, NULL, &failure) == 0)
        (void)cby_remove_entry(&lookup.entry, &failure);
    cby_lookup_close(&lookup);
    return cby_dir_return(dir, "remove", failure, error);
}
