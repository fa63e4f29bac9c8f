/* Moves an entry, whatever its type, within a handle or between two. */
#include "os/rename.h"
#include "os/file.h"
#include "os/stat.h"
#include "resolve/deny.h"
#include "resolve/entry.h"
#include "resolve/handle.h"
#include "resolve/lookup.h"

static int refuse_other_mount(const struct cby_entry *from, const struct cby_entry *to,
                              cubby_error **error)
{
    return cby_entry_fail(error, EXDEV, CUBBY_REASON_MOUNT, from,
                          "'%s' is on another mount; copy it there instead", to->path);
}

/* The stand-in for a no-replace rename would find the name taken before it met the mount. */
static int check_mounts(const struct cby_entry *from, const struct cby_entry *to,
                        cubby_error **error)
{
    struct cby_stat here, there;

    if (cby_stat_with_mount(from->parent, "", &here) < 0 ||
        cby_stat_with_mount(to->parent, "", &there) < 0)
        return cby_entry_fail_errno(error, from, "cannot examine the directories of the move");
    return cby_same_mount(&here, &there) ? 0 : refuse_other_mount(from, to, error);
}

static int move(const struct cby_entry *from, const struct cby_entry *to, bool replace,
                cubby_error **error)
{
    if (!replace && check_mounts(from, to, error) < 0)
        return cby_error_result(error);
    if ((replace ? cby_rename_at(from->parent, from->name, to->parent, to->name)
                 : cby_rename_no_replace(from->parent, from->name, to->parent, to->name)) == 0)
        return 0;
    if (errno == EXDEV)
        return refuse_other_mount(from, to, error);
    return cby_entry_fail_errno(error, from, "cannot move it to '%s'", to->path);
}

static int move_to(const struct cby_entry *source, cubby_type type, cubby_dir *to, const char *path,
                   bool replace, cubby_dir **audited, cubby_error **error)
{
    struct cby_stat status;
    struct cby_lookup lookup;
    int result = cby_lookup_open_to_change(&lookup, to, path, error);

    if (result == 0)
        result = cby_lookup_check_write(&lookup, type, error);
    if (result == 0)
        result = cby_entry_probe(&lookup.entry, &status, error);
    if (result < 0 && to != NULL)
        *audited = to;
    if (result == 0 && lookup.must_be_directory)
        result = cby_entry_need_directory(source, type, error);
    if (result == 0)
        result = cby_deny_check_tree(source, &lookup.entry, error);
    if (result == 0)
        result = move(source, &lookup.entry, replace, error);
    cby_lookup_close(&lookup);
    return result;
}

int cubby_dir_rename(cubby_dir *from, const char *source, cubby_dir *to, const char *destination,
                     uint64_t flags, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_dir *audited = from;
    struct cby_stat status;
    struct cby_lookup lookup;

    if (cby_check_flags(flags, CUBBY_RENAME_NO_REPLACE, &failure) == 0) {
        if (cby_lookup_open_to_change(&lookup, from, source, &failure) == 0 &&
            cby_entry_status(&lookup.entry, &status, &failure) == 0)
            (void)move_to(&lookup.entry, status.type, to, destination, flags == 0, &audited,
                          &failure);
        cby_lookup_close(&lookup);
    }
    return cby_dir_return(audited, "rename", failure, error);
}
