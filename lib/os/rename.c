/* The two-step stand-in for a rename that does not replace. */
#include "os/rename.h"

#include "os/file.h"
#include "os/stat.h"

/* Removes the name that the first step took, keeping errno. */
static int undo_name(int (*remove)(int, const char *), int dir, const char *name)
{
    int saved = errno;

    (void)remove(dir, name);
    errno = saved;
    return -1;
}

/* link and mkdir each take a name atomically, and a directory may replace an empty one. */
static int rename_in_two_steps(int from, const char *source, int to, const char *destination)
{
    struct cby_stat status;

    if (cby_stat_at(from, source, &status) < 0)
        return -1;
    if (status.type != CUBBY_TYPE_DIRECTORY) {
        if (cby_link_at(from, source, to, destination) < 0)
            return -1;
        /* With ENOENT the new name is the only one left, and must stay. */
        if (cby_unlink_at(from, source) < 0 && errno != ENOENT)
            return undo_name(cby_unlink_at, to, destination);
        return 0;
    }
    if (cby_mkdir_at(to, destination, 0700) < 0)
        return -1;
    if (cby_rename_at(from, source, to, destination) < 0)
        return undo_name(cby_rmdir_at, to, destination);
    return 0;
}

int cby_rename_no_replace(int from, const char *source, int to, const char *destination)
{
    int result = cby_rename_exclusive(from, source, to, destination);

    if (result < 0 && (errno == ENOSYS || errno == EINVAL || errno == ENOTSUP))
        return rename_in_two_steps(from, source, to, destination);
    return result;
}
