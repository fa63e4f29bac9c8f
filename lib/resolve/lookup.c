/* Parses a path and applies the handle's rules, ahead of both resolvers. */
#include "resolve/lookup.h"

#include "base/windows_path.h"
#include "os/fd.h"
#include "policy/normalize.h"
#include "resolve/deny.h"
#include "resolve/new_names.h"
#include "resolve/resolver.h"
#include "resolve/short_names.h"
#include "resolve/symlinks.h"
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
static int normalize(struct cby_lookup *lookup, const char *path, cubby_error **error)
{
    const cubby_dir *dir = lookup->entry.dir;
    size_t length = strlen(path);
    struct cby_normal normal;
    char *buffer = length < sizeof(lookup->small) ? lookup->small : malloc(length + 1);

    if (buffer == NULL)
        return cby_fail_memory(error);
    lookup->path = buffer;

    enum cby_path_fault fault = cby_normalize_relative(path, length, lookup->path, &normal);

    if (fault != CBY_PATH_OK)
        return refuse_text(dir, path, fault, error);
    if (normal.length >= CBY_PATH_LIMIT) {
        memcpy(lookup->path + 64, "...", sizeof("..."));
        return cby_dir_fail(error, ENAMETOOLONG, CUBBY_REASON_LIMIT, dir, lookup->path,
                            "the path has %zu bytes, and the limit is %d", normal.length,
                            CBY_PATH_LIMIT - 1);
    }
    lookup->must_be_directory = normal.must_be_directory;
    return 0;
}

/* Both slashes separate. A faulty name counts even where ".." cancels it, as in a decision. */
static int normalize_for_windows(struct cby_lookup *lookup, const char *path, cubby_error **error)
{
    const cubby_dir *dir = lookup->entry.dir;
    char *mapped = malloc(strlen(path) + CBY_WINDOWS_SPARE);

    if (mapped == NULL)
        return cby_fail_memory(error);

    int result = cby_windows_path_map(path, strlen(path), mapped, NULL) == CBY_WINDOWS_RELATIVE
                     ? normalize(lookup, mapped, error)
                     : refuse_text(dir, path, CBY_PATH_ABSOLUTE, error);

    if (result == 0)
        result = cby_windows_names_check(dir, mapped, error);
    free(mapped);
    return result;
}

static void drop_path(struct cby_lookup *lookup, char *path)
{
    if (path != lookup->small)
        free(path);
}

static int check_rules(struct cby_lookup *lookup, cubby_error **error)
{
    cubby_dir *dir = lookup->entry.dir;
    char *longer = NULL;
    int result = cby_deny_check(dir, lookup->path, CBY_TYPE_NONE, error);

    if (result == 0)
        result = cby_windows_names_check(dir, lookup->path, error);
    if (CBY_WINDOWS && result == 0)
        result = cby_spell_out(dir, lookup->path, &longer, error);
    if (longer == NULL)
        return result;
    drop_path(lookup, lookup->path);
    lookup->path = longer;
    return cby_deny_check(dir, longer, CBY_TYPE_NONE, error);
}

static int expand(struct cby_lookup *lookup, enum cby_follow follow, cubby_error **error)
{
    bool follow_last = follow != CBY_FOLLOW_PARENTS || lookup->must_be_directory;
    char *expanded;
    int result = cby_follow_links(lookup->entry.dir, lookup->path, follow_last, &lookup->other,
                                  &expanded, &lookup->must_be_directory, error);

    if (result < 0)
        return result;
    lookup->spelled = lookup->path;
    lookup->path = expanded;
    if (lookup->other != NULL)
        lookup->entry.dir = lookup->other;
    return check_rules(lookup, error);
}

int cby_lookup_parse(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                     enum cby_follow follow, cubby_error **error)
{
    lookup->path = lookup->small;
    lookup->small[0] = '\0';
    lookup->must_be_directory = false;
    lookup->origin = dir;
    lookup->spelled = NULL;
    lookup->other = NULL;
    lookup->entry = (struct cby_entry){.dir = dir, .parent = -1};
    if (dir == NULL || path == NULL)
        return cby_fail_invalid(error, "the %s is NULL", dir == NULL ? "directory" : "path");

    int result = (CBY_WINDOWS ? normalize_for_windows : normalize)(lookup, path, error);

    if (result == 0)
        result = check_rules(lookup, error);
    if (result == 0 && follow != CBY_FOLLOW_NONE &&
        (dir->flags & (follow == CBY_FOLLOW_ALLOWED ? CUBBY_OPTION_FOLLOW_ALLOWED
                                                    : CUBBY_OPTION_FOLLOW_SYMLINKS)) != 0)
        result = expand(lookup, follow, error);
    lookup->entry.path = lookup->path;
    return result;
}

int cby_lookup_check_write(const struct cby_lookup *lookup, cubby_type made, cubby_error **error)
{
    int result = cby_deny_check_write(lookup->entry.dir, lookup->path, made, error);

    /* A read-only name stays so when it is a link to a file that is not. */
    if (result == 0 && lookup->spelled != NULL)
        result = cby_deny_check_write(lookup->origin, lookup->spelled, made, error);
    if (result < 0 || made == CBY_TYPE_NONE)
        return result;
    return cby_new_name_check(lookup->entry.dir, lookup->path, made, error);
}

int cby_lookup_open_parent(struct cby_lookup *lookup, cubby_error **error)
{
    struct cby_entry *entry = &lookup->entry;
    const char *slash = strrchr(lookup->path, '/');
    struct cby_stat status;
    int result = 0;

    entry->name = slash != NULL ? slash + 1 : lookup->path;
    if (slash != NULL)
        result = cby_resolve_parent(entry->dir, lookup->path, &entry->parent, error);
    else
        entry->parent = entry->dir->fd;
    if (result < 0 || !lookup->must_be_directory)
        return result;

    /* The slash itself never reaches the kernel, which would follow "link/" despite O_NOFOLLOW. */
    result = cby_entry_probe(entry, &status, error);
    if (result < 0 || status.type == CBY_TYPE_NONE)
        return result;
    return cby_entry_need_directory(entry, status.type, error);
}

int cby_lookup_open(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                    enum cby_follow follow, cubby_error **error)
{
    int result = cby_lookup_parse(lookup, dir, path, follow, error);

    return result < 0 ? result : cby_lookup_open_parent(lookup, error);
}

int cby_lookup_open_to_change(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                              cubby_error **error)
{
    int result = cby_lookup_parse(lookup, dir, path, CBY_FOLLOW_PARENTS, error);

    if (result < 0)
        return result;
    if (strcmp(lookup->path, ".") == 0)
        return cby_dir_fail(
            error, EXDEV, CUBBY_REASON_ESCAPE, dir, ".",
            "only what is beneath this directory can be moved, removed or replaced");
    result = cby_lookup_check_write(lookup, CBY_TYPE_NONE, error);
    if (result == 0)
        result = cby_deny_check_replace(lookup->entry.dir, lookup->path, CBY_TYPE_NONE, error);
    return result < 0 ? result : cby_lookup_open_parent(lookup, error);
}

void cby_lookup_close(struct cby_lookup *lookup)
{
    if (lookup->entry.parent >= 0 && lookup->entry.parent != lookup->entry.dir->fd)
        cby_close(&lookup->entry.parent);
    drop_path(lookup, lookup->path);
    drop_path(lookup, lookup->spelled);
    lookup->path = lookup->small;
    lookup->spelled = NULL;
    cubby_dir_close(&lookup->other);
}
