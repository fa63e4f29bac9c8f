/*
 * Walks a tree an entry at a time. Each level holds an open directory, and the next is opened from
 * it by one name, so memory grows with the depth alone and no link is ever followed.
 */
#include "fs/find.h"

#include "base/path.h"
#include "base/pathbuf.h"
#include "fs/removed.h"
#include "fs/warn.h"
#include "policy/glob.h"
#include "policy/normalize.h"
#include "resolve/deny.h"

#include <stdlib.h>
#include <string.h>

/* A hostile tree must not use up the caller's descriptors. */
#define MOST_LEVELS 256

struct level {
    cby_stream *stream;
    size_t end; /* of its path in the path buffer */
};

struct cby_find {
    cubby_dir *top;
    struct cby_glob glob; /* its text is NULL when everything is wanted */
    uint64_t whole_match; /* the bit of cby_glob_progress for all of the pattern, or 0 */
    struct cby_pathbuf pathbuf;
    size_t start;    /* where the path from top begins in the buffer */
    bool must_enter; /* the entry at the end of the buffer is a directory */
    size_t depth;
    struct level levels[MOST_LEVELS + 1];
};

/* A rule covers all beneath what it matches. A search does so only if the pattern ends in "**". */
static uint64_t whole_match_of(const struct cby_glob *glob)
{
    const char *end = strchr(glob->text, '\0');
    uint64_t bit = 0;

    while (end > glob->text && (end[-1] == ' ' || end[-1] == '/'))
        end--;
    if (end - glob->text >= 3 && memcmp(end - 3, "/**", 3) == 0)
        return 0;
    for (size_t i = 0; i < glob->count; i++) {
        if (glob->steps[i].kind == CBY_GLOB_END)
            bit = bit != 0 ? bit << 1 : 1;
    }
    return bit;
}

static bool is_wanted(const struct cby_find *find, const char *path, cubby_type type)
{
    struct cby_glob glob = find->glob;
    size_t length = find->pathbuf.length - find->start;

    if (glob.text == NULL)
        return true;
    if ((glob.directories_only && type != CUBBY_TYPE_DIRECTORY) ||
        cby_glob_cover(&glob, path, length) == CBY_COVER_NONE)
        return false;
    /* Only for a pattern of directories does the progress tell of the last name. */
    glob.directories_only = true;
    return find->whole_match == 0 || (cby_glob_progress(&glob, path, length) & find->whole_match);
}

static int push_level(struct cby_find *find, const struct cby_entry *entry, cubby_error **error)
{
    if (find->depth > MOST_LEVELS)
        return cby_entry_fail(error, EFBIG, CUBBY_REASON_LIMIT, entry,
                              "it lies over %d levels down", MOST_LEVELS);

    struct level *level = &find->levels[find->depth];
    int result = cby_entry_open_stream(entry, &level->stream, error);

    level->end = find->pathbuf.length;
    find->depth += result == 0;
    return result;
}

/* The lookup of top has found shown to be a good path. */
static int set_prefix(struct cby_find *find, const char *shown, cubby_error **error)
{
    size_t length = strlen(shown);
    char *normalised = malloc(length + 1);
    struct cby_normal normal;

    if (normalised == NULL)
        return cby_fail_memory(error);

    int result = cby_normalize_relative(shown, length, normalised, &normal) == CBY_PATH_OK
                     ? cby_pathbuf_push(&find->pathbuf, normalised, normal.length, error)
                     : cby_pathbuf_push(&find->pathbuf, shown, length, error);

    find->start = find->pathbuf.length > 0 ? find->pathbuf.length + 1 : 0;
    free(normalised);
    return result;
}

int cby_find_open(cubby_dir *top, const char *shown, const char *pattern, struct cby_find **find,
                  cubby_error **error)
{
    struct cby_entry itself = {top, ".", top->fd, "."};
    struct cby_find *made = *find = calloc(1, sizeof(*made));

    if (made == NULL)
        return cby_fail_memory(error);
    made->top = top;
    if (pattern != NULL && cby_glob_parse(pattern, false, &made->glob, error) < 0)
        return cby_error_result(error);
    if (pattern != NULL)
        made->whole_match = whole_match_of(&made->glob);

    char *prefix = cby_path_import(shown);
    int result = prefix != NULL ? set_prefix(made, prefix, error) : cby_fail_memory(error);

    free(prefix);
    return result < 0 ? result : push_level(made, &itself, error);
}

/* The entry at the end of the path buffer, which lies in the deepest level. */
static struct cby_entry current(const struct cby_find *find)
{
    const struct level *level = &find->levels[find->depth - 1];

    return (struct cby_entry){find->top, find->pathbuf.text + find->start,
                              cby_stream_fd(level->stream),
                              find->pathbuf.text + level->end + (level->end > 0)};
}

/*
 * Passes over an entry that has gone or changed its type since it was listed, and warns of one that
 * is closed to us. A fault remains a failure.
 */
static int pass_over(const struct cby_find *find, cubby_error **error)
{
    const cubby_dir *top = find->top;
    bool is_refusal = cby_error_is_refusal(*error);

    if ((*error)->reason == CUBBY_REASON_SYMLINK)
        cubby_error_free(error);
    if (*error == NULL || cby_error_ignore(error, ENOENT) || cby_error_ignore(error, ENOTDIR))
        return 0;
    if (top->reporter.strict || !(is_refusal || (*error)->code == EACCES))
        return cby_error_result(error);
    if (is_refusal && top->audit != NULL)
        top->audit(top->audit_context, "list", *error);
    return cby_warn_skipped(&top->reporter, error);
}

static int enter(struct cby_find *find, cubby_error **error)
{
    struct cby_entry entry = current(find);

    find->must_enter = false;
    return push_level(find, &entry, error) == 0 ? 0 : pass_over(find, error);
}

static int leave(struct cby_find *find, cubby_error **error)
{
    cby_stream **stream = &find->levels[--find->depth].stream;
    struct cby_entry itself = {find->top, ".", find->top->fd, "."};
    int result = find->depth == 0 ? cby_check_not_removed(&itself, *stream, error) : 0;

    cby_stream_close(stream);
    return result;
}

static int describe(const struct cby_find *find, const struct cby_entry *entry,
                    struct cby_stat *status, cubby_error **error)
{
    if (cby_stat_at(entry->parent, entry->name, status) == 0)
        return 0;
    (void)cby_entry_fail_errno(error, entry, "cannot look it up");
    status->type = CBY_TYPE_NONE;
    return pass_over(find, error);
}

/* Most volumes give the type with the name, which spares a stat for each entry. */
static int visit(struct cby_find *find, cubby_type type, const char **path, struct cby_stat *status,
                 cubby_error **error)
{
    struct cby_entry entry = current(find);
    struct cby_stat found = {.type = type};
    bool denied = true;
    int result = cby_deny_test(find->top, entry.path, type, &denied, error);

    if (result < 0 || denied)
        return result;
    if (type == CBY_TYPE_NONE || (status != NULL && is_wanted(find, entry.path, type)))
        result = describe(find, &entry, &found, error);
    if (result < 0 || found.type == CBY_TYPE_NONE)
        return result;
    if (found.type != type)
        result = cby_deny_test(find->top, entry.path, found.type, &denied, error);
    if (result < 0 || denied)
        return result;
    find->must_enter = found.type == CUBBY_TYPE_DIRECTORY;
    if (is_wanted(find, entry.path, found.type))
        *path = find->pathbuf.text;
    if (*path != NULL && status != NULL)
        *status = found;
    return 0;
}

static int advance(struct cby_find *find, const char **path, struct cby_stat *status,
                   cubby_error **error)
{
    const struct level *level = &find->levels[find->depth - 1];
    const char *name;
    cubby_type type;

    cby_pathbuf_cut(&find->pathbuf, level->end);
    if (cby_stream_next_typed(level->stream, &name, &type) < 0)
        return cby_dir_fail_errno(error, find->top,
                                  find->depth > 1 ? find->pathbuf.text + find->start : ".",
                                  "cannot list the directory");
    if (name == NULL)
        return leave(find, error);

    int result = cby_pathbuf_push(&find->pathbuf, name, strlen(name), error);

    return result < 0 ? result : visit(find, type, path, status, error);
}

int cby_find_next(struct cby_find *find, const char **path, struct cby_stat *status,
                  cubby_error **error)
{
    int result = 0;

    while (result == 0 && *path == NULL && find->depth > 0)
        result = find->must_enter ? enter(find, error) : advance(find, path, status, error);
    return result;
}

void cby_find_close(struct cby_find **find)
{
    if (*find == NULL)
        return;
    while ((*find)->depth > 0)
        cby_stream_close(&(*find)->levels[--(*find)->depth].stream);
    cby_glob_free(&(*find)->glob);
    cby_pathbuf_free(&(*find)->pathbuf);
    free(*find);
    *find = NULL;
}
