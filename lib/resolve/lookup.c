/* The parser that stands ahead of both resolvers. */
#include "resolve/resolver.h"

#include "os/fd.h"
#include "policy/normalize.h"
#include "resolve/deny.h"
#include "resolve/windows_names.h"

#include <stdlib.h>
#include <string.h>

static int refuse_text(const cubby_dir *dir, const char *path, enum cby_path_fault fault,
                       cubby_error **error)
{
    const char *label = *dir->label != '\0' ? dir->label : "the directory";

    if (fault == CBY_PATH_ABSOLUTE)
        return cby_fail(error, EXDEV, CUBBY_REASON_ESCAPE, path,
                        "the path is absolute; give it relative to %s", label);
    if (fault == CBY_PATH_ESCAPES)
        return cby_fail(error, EXDEV, CUBBY_REASON_ESCAPE, path, "the path leaves %s", label);
    return cby_fail_invalid(error, "the path is empty; the directory itself is '.'");
}

/* With no ".." left, a rename elsewhere cannot make openat2 give up with EAGAIN. */
static int normalize(struct cby_place *place, const char *path, cubby_error **error)
{
    const cubby_dir *dir = place->entry.dir;
    size_t length = strlen(path);
    struct cby_normal normal;
    char *buffer = length < sizeof(place->small) ? place->small : malloc(length + 1);

    if (buffer == NULL)
        return cby_fail_memory(error);
    place->path = buffer;

    enum cby_path_fault fault = cby_normalize_relative(path, length, place->path, &normal);

    if (fault != CBY_PATH_OK)
        return refuse_text(dir, path, fault, error);
    if (normal.length >= CBY_PATH_LIMIT) {
        memcpy(place->path + 64, "...", sizeof("..."));
        return cby_dir_fail(error, ENAMETOOLONG, CUBBY_REASON_LIMIT, dir, place->path,
                            "the path has %zu bytes, and the limit is %d", normal.length,
                            CBY_PATH_LIMIT - 1);
    }
    place->must_be_directory = normal.must_be_directory;
    return 0;
}

static int check_rules(const struct cby_place *place, cubby_error **error)
{
    int result = cby_deny_check(place->entry.dir, place->path, error);

    return result < 0 ? result : cby_portable_check(place->entry.dir, place->path, error);
}

static void drop_path(struct cby_place *place)
{
    if (place->path != place->small)
        free(place->path);
    place->path = place->small;
}

static int expand(struct cby_place *place, enum cby_follow follow, cubby_error **error)
{
    bool follow_last = follow == CBY_FOLLOW_ALL || place->must_be_directory;
    char *expanded;
    int result = cby_follow_links(place->entry.dir, place->path, follow_last, &expanded,
                                  &place->must_be_directory, error);

    if (result < 0)
        return result;
    drop_path(place);
    place->path = expanded;
    return check_rules(place, error);
}

int cby_place_parse(struct cby_place *place, cubby_dir *dir, const char *path,
                    enum cby_follow follow, cubby_error **error)
{
    place->path = place->small;
    place->small[0] = '\0';
    place->must_be_directory = false;
    place->entry = (struct cby_entry){.dir = dir, .parent = -1};
    if (dir == NULL || path == NULL)
        return cby_fail_invalid(error, "the %s is NULL", dir == NULL ? "directory" : "path");

    int result = normalize(place, path, error);

    if (result == 0)
        result = check_rules(place, error);
    if (result == 0 && follow != CBY_FOLLOW_NONE &&
        (dir->flags & CUBBY_OPTION_FOLLOW_SYMLINKS) != 0)
        result = expand(place, follow, error);
    place->entry.path = place->path;
    return result;
}

int cby_place_reach(struct cby_place *place, cubby_error **error)
{
    struct cby_entry *entry = &place->entry;
    const char *slash = strrchr(place->path, '/');
    struct cby_status status;
    int result = 0;

    entry->name = slash != NULL ? slash + 1 : place->path;
    if (slash != NULL)
        result = cby_resolve_parent(entry->dir, place->path, &entry->parent, error);
    else
        entry->parent = entry->dir->fd;
    if (result < 0 || !place->must_be_directory)
        return result;

    /* The slash itself never reaches the kernel, which would follow "link/" despite O_NOFOLLOW. */
    result = cby_entry_probe(entry, &status, error);
    if (result < 0 || status.stat.st_mode == 0)
        return result;
    return cby_entry_need_directory(entry, status.stat.st_mode, error);
}

int cby_place_open(struct cby_place *place, cubby_dir *dir, const char *path,
                   enum cby_follow follow, cubby_error **error)
{
    int result = cby_place_parse(place, dir, path, follow, error);

    return result < 0 ? result : cby_place_reach(place, error);
}

int cby_place_open_to_change(struct cby_place *place, cubby_dir *dir, const char *path,
                             cubby_error **error)
{
    int result = cby_place_parse(place, dir, path, CBY_FOLLOW_PARENTS, error);

    if (result < 0)
        return result;
    if (strcmp(place->path, ".") == 0)
        return cby_dir_fail(
            error, EXDEV, CUBBY_REASON_ESCAPE, dir, ".",
            "only what is beneath this directory can be moved, removed or replaced");
    result = cby_deny_check_ancestor(dir, place->path, error);
    return result < 0 ? result : cby_place_reach(place, error);
}

void cby_place_close(struct cby_place *place)
{
    if (place->entry.parent >= 0 && place->entry.parent != place->entry.dir->fd)
        cby_close(&place->entry.parent);
    drop_path(place);
}
