/* Makes directories. */
#include "fs/stored_mode.h"
#include "os/file.h"
#include "os/stat.h"
#include "resolve/entry.h"
#include "resolve/handle.h"
#include "resolve/lookup.h"
#include "resolve/walk.h"

#include <string.h>

/* Parents get the owner's permissions too, or nothing could be made in them. */
static int open_parent_creating(struct cby_lookup *lookup, mode_t mode, cubby_error **error)
{
    struct cby_entry *entry = &lookup->entry;
    int result = cby_lookup_open_parent(lookup, error);

    if (entry->parent >= 0 || !cby_error_ignore(error, ENOENT))
        return result;
    return cby_walk(entry->dir, lookup->path, strrchr(lookup->path, '/'), CBY_O_SEARCH,
                    mode | S_IRWXU, &entry->parent, error);
}

static int make(const struct cby_entry *entry, mode_t mode, bool may_exist, cubby_error **error)
{
    struct cby_stat status;

    if (cby_mkdir_at(entry->parent, entry->name, mode) == 0)
        return 0;
    if (errno != EEXIST)
        return cby_entry_fail_errno(error, entry, "cannot make the directory");

    int result = cby_entry_status(entry, &status, error);

    if (result < 0 || (may_exist && status.type == CUBBY_TYPE_DIRECTORY))
        return result;
    if (status.type == CUBBY_TYPE_SYMLINK)
        return cby_refuse_symlink(error, entry->dir, entry->path);
    return cby_entry_fail(error, EEXIST, CUBBY_REASON_SYSTEM, entry, "%s is already there",
                          cby_type_name(status.type));
}

static int make_path(cubby_dir *dir, const char *path, bool parents, mode_t mode,
                     cubby_error **error)
{
    struct cby_lookup lookup;
    int result =
        cby_lookup_parse(&lookup, dir, path, parents ? CBY_FOLLOW_ALL : CBY_FOLLOW_PARENTS, error);

    if (result == 0)
        result = cby_lookup_check_write(&lookup, CUBBY_TYPE_DIRECTORY, error);
    if (result == 0)
        result =
            cby_check_storable(&lookup.entry, CUBBY_TYPE_DIRECTORY, mode & ~CBY_USUAL_UMASK, error);
    if (result == 0 && parents)
        result = open_parent_creating(&lookup, mode, error);
    else if (result == 0)
        result = cby_lookup_open_parent(&lookup, error);
    if (result == 0)
        result = make(&lookup.entry, mode, parents, error);
    cby_lookup_close(&lookup);
    return result;
}

int cubby_dir_mkdir(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                    cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_check_flags(flags, CUBBY_MKDIR_PARENTS, &failure) == 0 &&
        cby_check_mode(mode, &failure) == 0)
        (void)make_path(dir, path, flags != 0, mode != 0 ? (mode_t)mode : 0700, &failure);
    return cby_dir_return(dir, "mkdir", failure, error);
}
