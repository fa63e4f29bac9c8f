/*
 * Removes a tree of any depth with few descriptors and no recursion.
 *
 * It never climbs through "..", which leads outside once a directory has been moved. A directory
 * that had to be closed is found again by name from an ancestor that is still open. The deepest
 * few stay open, and above them ancestors at doubling distances, so a chain of n directories takes
 * about log n descriptors and n log n steps.
 */
#include "fs/remove.h"

#include "base/array.h"
#include "base/pathbuf.h"
#include "os/file.h"
#include "os/modes.h"
#include "os/user.h"

#include <stdlib.h>
#include <string.h>

#define KEPT_OPEN 8
/* How often the tree may change under us before we give up on it. */
#define MOST_RETRIES 10000

struct level {
    cby_stream *stream; /* NULL while it is closed */
    size_t end;         /* of its path in the path buffer */
};

struct removal {
    const struct cby_entry *top;
    cubby_dir rules; /* the rules for each step: stay on the mount of top's parent */
    struct cby_pathbuf pathbuf;
    struct level *levels; /* levels[0] is top */
    size_t depth, capacity;
    int retries;
    cubby_error **error;
};

/* The entry at the end of the path buffer, which lies in the deepest level. */
static struct cby_entry current(struct removal *removal)
{
    struct cby_entry entry = {&removal->rules, cby_pathbuf_path(&removal->pathbuf),
                              removal->top->parent, removal->top->name};

    if (removal->depth > 0) {
        entry.parent = cby_stream_fd(removal->levels[removal->depth - 1].stream);
        entry.name = cby_pathbuf_name(&removal->pathbuf);
    }
    return entry;
}

static int count_retry(struct removal *removal)
{
    if (++removal->retries < MOST_RETRIES)
        return 0;
    return cby_entry_fail(removal->error, ENOTEMPTY, CUBBY_REASON_SYSTEM, removal->top,
                          "another process keeps changing the tree");
}

/* Of the levels up to n, keeps those whose number is n with low bits cleared. */
static void close_distant_levels(struct removal *removal)
{
    size_t n = removal->depth > KEPT_OPEN ? removal->depth - KEPT_OPEN : 0;

    for (size_t bit = 1; n > 0 && (n & bit) == 0; bit <<= 1)
        cby_stream_close(&removal->levels[n - bit].stream);
}

/* Gives the owner access to a read-only directory, so that its entries can be removed. */
static int make_accessible(const struct cby_entry *entry, const struct cby_stat *status,
                           cubby_error **error)
{
    if ((status->mode & S_IRWXU) == S_IRWXU || cby_effective_uid() == 0 ||
        status->uid != cby_effective_uid() ||
        cby_chmod_directory(entry->parent, entry->name, status->mode | S_IRWXU) == 0)
        return 0;
    /*
     * Ignore a refused chmod, which the removal will report. A fault would be misreported as
     * EACCES.
     */
    if (errno != EIO && errno != ENOMEM && errno != EMFILE && errno != ENFILE)
        return 0;
    return cby_entry_fail_errno(error, entry, "cannot make it writable");
}

static int push_level(struct removal *removal)
{
    struct cby_entry entry = current(removal);
    struct level *levels =
        cby_array_grow(removal->levels, &removal->capacity, removal->depth + 1, sizeof(*levels));

    if (levels == NULL)
        return cby_fail_memory(removal->error);
    removal->levels = levels;
    levels[removal->depth] = (struct level){NULL, removal->pathbuf.length};

    int result = cby_entry_open_stream(&entry, &levels[removal->depth].stream, removal->error);

    if (result == 0) {
        removal->depth++;
        close_distant_levels(removal);
    }
    return result;
}

/* Ignores a failure to open a directory that has gone, or turned into something else. */
static bool ignore_if_changed(cubby_error **error)
{
    if (cubby_error_reason(*error) != CUBBY_REASON_SYMLINK)
        return cby_error_ignore(error, ENOENT) || cby_error_ignore(error, ENOTDIR);
    cubby_error_free(error);
    return true;
}

/* Unlinks the current entry, or enters it if it is a directory. */
static int remove_current(struct removal *removal)
{
    struct cby_entry entry = current(removal);
    struct cby_stat status;

    do {
        int result = cby_entry_probe(&entry, &status, removal->error);

        if (result < 0 || status.type == CBY_TYPE_NONE)
            return result;
        if (status.type == CUBBY_TYPE_DIRECTORY) {
            result = make_accessible(&entry, &status, removal->error);
            if (result == 0)
                result = push_level(removal);
            if (!ignore_if_changed(removal->error))
                return result;
        } else if (cby_unlink_at(entry.parent, entry.name) == 0 || errno == ENOENT) {
            return 0;
        } else if (errno != EISDIR) {
            return cby_entry_fail_errno(removal->error, &entry, "cannot remove it");
        }
    } while (count_retry(removal) == 0);
    return cby_error_result(removal->error);
}

/* Opens the levels between the deepest open one and depth again, as far as they are still there. */
static int reopen(struct removal *removal)
{
    size_t depth = removal->depth, length = removal->pathbuf.length;
    int result = 0;

    while (removal->levels[removal->depth - 1].stream == NULL)
        removal->depth--;
    while (result == 0 && removal->depth < depth) {
        size_t end = removal->levels[removal->depth].end;

        cby_pathbuf_cut(&removal->pathbuf, end);
        result = push_level(removal);
        if (result == 0)
            removal->pathbuf.text[end] = '/';
    }
    if (result == 0)
        removal->pathbuf.length = length;
    return result;
}

/* The deepest level has no more names. */
static int leave(struct removal *removal)
{
    cby_stream_close(&removal->levels[--removal->depth].stream);

    int result = removal->depth > 0 ? reopen(removal) : 0;

    /*
     * A directory that could not be reopened is found again when its parent proves not to be empty.
     */
    if (result < 0)
        return ignore_if_changed(removal->error) ? count_retry(removal) : result;

    struct cby_entry entry = current(removal);

    if (cby_rmdir_at(entry.parent, entry.name) == 0 || errno == ENOENT)
        return 0;
    if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR)
        return cby_entry_fail_errno(removal->error, &entry, "cannot remove the directory");
    result = count_retry(removal);
    return result < 0 ? result : remove_current(removal);
}

static int advance(struct removal *removal)
{
    const struct level *level = &removal->levels[removal->depth - 1];
    const char *found;

    cby_pathbuf_cut(&removal->pathbuf, level->end);
    if (cby_stream_next(level->stream, &found) < 0)
        return cby_dir_fail_errno(removal->error, &removal->rules,
                                  cby_pathbuf_path(&removal->pathbuf), "cannot list the directory");
    if (found == NULL)
        return leave(removal);

    int result = cby_pathbuf_push(&removal->pathbuf, found, strlen(found), removal->error);

    return result < 0 ? result : remove_current(removal);
}

int cby_remove_entry(const struct cby_entry *entry, cubby_error **error)
{
    struct removal removal = {
        .top = entry, .rules = {.fd = -1, .label = entry->dir->label}, .error = error};

    if (cby_stat_with_mount(entry->parent, "", &removal.rules.status) < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine its directory");

    int result = cby_pathbuf_push(&removal.pathbuf, entry->path, strlen(entry->path), error);

    if (result == 0)
        result = remove_current(&removal);
    while (result == 0 && removal.depth > 0)
        result = advance(&removal);
    while (removal.depth > 0)
        cby_stream_close(&removal.levels[--removal.depth].stream);
    free(removal.levels);
    cby_pathbuf_free(&removal.pathbuf);
    return result;
}
