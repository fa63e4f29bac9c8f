/* Replaces short names by long ones. */
#include "resolve/short_names.h"

#include "base/pathbuf.h"
#include "base/windows_name.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/spelling.h"
#include "policy/fold.h"
#include "resolve/deny.h"

#include <stdlib.h>
#include <string.h>

/* Twelve characters of UTF-8. */
#define LONGEST_SHORT_NAME 36

struct spelling {
    cubby_dir *dir;
    const char *path;
    struct cby_pathbuf done;
    int parent; /* -1 once the path has left what can be opened */
    bool has_changed;
    cubby_error **error;
};

/*
 * Leaves the long name in stored, or "" if name differs from it at most in case. What is missing or
 * may not be listed is left for the open to judge.
 */
static int find_long_name(const struct cby_entry *entry, char stored[static CBY_SPELLING_SIZE],
                          cubby_error **error)
{
    int other = strlen(entry->name) <= LONGEST_SHORT_NAME
                    ? cby_other_spelling(entry->parent, entry->name, stored)
                    : 0;
    char *ours = NULL, *theirs = NULL;
    int result = 0;

    if (other < 0 && errno != ENOENT && errno != EACCES)
        result = cby_entry_fail_errno(error, entry, "cannot tell whether it has a short name");
    if (other > 0 && (result = cby_fold(entry->name, strlen(entry->name), &ours, error)) == 0)
        result = cby_fold(stored, strlen(stored), &theirs, error);
    if (theirs == NULL || strcmp(ours, theirs) == 0)
        *stored = '\0';
    free(ours);
    free(theirs);
    return result;
}

/* A refusal names the path as it was given, since a denied name is no more shown than listed. */
static int replace_name(struct spelling *spelling, const char *stored)
{
    bool denied = false;

    spelling->has_changed = true;
    cby_pathbuf_pop(&spelling->done);
    if (cby_pathbuf_push(&spelling->done, stored, strlen(stored), spelling->error) < 0 ||
        cby_deny_test(spelling->dir, spelling->done.text, CBY_TYPE_NONE, &denied, spelling->error) <
            0)
        return cby_error_result(spelling->error);
    if (!denied)
        return 0;
    return cby_dir_fail(spelling->error, EACCES, CUBBY_REASON_DENIED, spelling->dir, spelling->path,
                        "denied by the policy, under its long name");
}

static void descend(struct spelling *spelling, bool is_last)
{
    int parent = spelling->parent, flags = CBY_O_SEARCH | O_DIRECTORY | O_NOFOLLOW;

    spelling->parent =
        is_last ? -1 : cby_open_at(parent, cby_pathbuf_name(&spelling->done), flags, 0);
    if (parent != spelling->dir->fd)
        cby_close(&parent);
}

static int take_name(struct spelling *spelling, const char *name, size_t length)
{
    char stored[CBY_SPELLING_SIZE] = "";
    int result = cby_pathbuf_push(&spelling->done, name, length, spelling->error);

    if (spelling->parent < 0)
        return result;
    if (result == 0)
        result = find_long_name(&(struct cby_entry){spelling->dir, spelling->path, spelling->parent,
                                                    cby_pathbuf_name(&spelling->done)},
                                stored, spelling->error);
    if (result == 0 && *stored != '\0')
        result = replace_name(spelling, stored);
    descend(spelling, result < 0 || name[length] == '\0');
    return result;
}

/* An administrator can give a file any short name, so under rules every name is looked up. */
int cby_spell_out(cubby_dir *dir, const char *path, char **longer, cubby_error **error)
{
    struct spelling spelling = {.dir = dir, .path = path, .parent = dir->fd, .error = error};
    int result = 0;

    *longer = NULL;
    if (strcmp(path, ".") == 0 || (!cby_has_rules(dir) && !cby_windows_path_has_short(path)))
        return 0;
    for (size_t length; *path != '\0' && result == 0; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        result = take_name(&spelling, path, length);
    }
    if (result == 0 && spelling.has_changed)
        *longer = spelling.done.text;
    else
        cby_pathbuf_free(&spelling.done);
    return result;
}

int cby_short_name_check(const struct cby_entry *entry, cubby_error **error)
{
    char stored[CBY_SPELLING_SIZE] = "";

    if (!cby_windows_name_looks_short(entry->name, strlen(entry->name)))
        return 0;

    int result = find_long_name(entry, stored, error);

    if (result < 0 || *stored == '\0')
        return result;
    return cby_entry_fail(error, EINVAL, CUBBY_REASON_UNPORTABLE, entry,
                          "another entry there has this as its short name");
}
