/* Moves an entry, whatever its type, within a handle or between two. */
#include "os/fd.h"
#include "os/file.h"
#include "resolve/resolver.h"

#include <stdio.h>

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
    struct cby_status here, there;

    if (cby_status_at(from->parent, "", &here) < 0 || cby_status_at(to->parent, "", &there) < 0)
        return cby_entry_fail_errno(error, from, "cannot examine the directories of the move");
    return cby_same_mount(&here, &there) ? 0 : refuse_other_mount(from, to, error);
}

static int move(const struct cby_entry *from, const struct cby_entry *to, bool replace,
                cubby_error **error)
{
    if (!replace && check_mounts(from, to, error) < 0)
        return cby_recorded(error);
    if ((replace ? CBY_RETRY(renameat(from->parent, from->name, to->parent, to->name))
                 : cby_rename_no_replace(from->parent, from->name, to->parent, to->name)) == 0)
        return 0;
    if (errno == EXDEV)
        return refuse_other_mount(from, to, error);
    return cby_entry_fail_errno(error, from, "cannot move it to '%s'", to->path);
}

static int move_to(const struct cby_entry *source, mode_t type, cubby_dir *to, const char *path,
                   bool replace, cubby_dir **blamed, cubby_error **error)
{
    struct cby_status status;
    struct cby_place place;
    int result = cby_place_open_to_change(&place, to, path, error);

    if (result == 0)
        result = cby_entry_probe(&place.entry, &status, error);
    if (result < 0 && to != NULL)
        *blamed = to;
    if (result == 0 && place.must_be_directory)
        result = cby_entry_need_directory(source, type, error);
    if (result == 0)
        result = move(source, &place.entry, replace, error);
    cby_place_close(&place);
    return result;
}

int cubby_dir_rename(cubby_dir *from, const char *source, cubby_dir *to, const char *destination,
                     uint64_t flags, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_dir *blamed = from;
    struct cby_status status;
    struct cby_place place;

    if (cby_check_flags(flags, CUBBY_RENAME_NO_REPLACE, &failure) == 0) {
        if (cby_place_open_to_change(&place, from, source, &failure) == 0 &&
            cby_entry_status(&place.entry, &status, &failure) == 0)
            (void)move_to(&place.entry, status.stat.st_mode, to, destination, flags == 0, &blamed,
                          &failure);
        cby_place_close(&place);
    }
    return cby_dir_finish(blamed, "rename", failure, error);
}
