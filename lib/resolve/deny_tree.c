/*
 * Applies a handle's rules to a whole tree. A root's name says what lies beneath a directory, but a
 * pattern can match anywhere, so then the tree is read before any of it is moved or removed.
 */
#include "base/array.h"
#include "base/pathbuf.h"
#include "resolve/deny.h"
#include "resolve/resolver.h"

#include <stdlib.h>
#include <string.h>

struct scan {
    const struct cby_entry *from, *to;
    struct cby_pathbuf source, destination;
    cby_stream **levels;
    size_t depth, capacity;
    cubby_error **error;
};

static bool has_patterns(const struct cby_entry *entry)
{
    const struct cby_binding *binding = entry != NULL ? entry->dir->binding : NULL;

    return binding != NULL &&
           binding->exact.denied.glob_count + binding->exact.read_only.glob_count > 0;
}

static int push(struct scan *scan, const char *source, const char *destination)
{
    int result = cby_pathbuf_push(&scan->source, source, strlen(source), scan->error);

    if (result < 0)
        return result;
    return cby_pathbuf_push(&scan->destination, destination, strlen(destination), scan->error);
}

static void pop(struct scan *scan)
{
    cby_pathbuf_pop(&scan->source);
    cby_pathbuf_pop(&scan->destination);
}

static int enter(struct scan *scan, const struct cby_entry *entry)
{
    cby_stream **levels =
        cby_array_grow(scan->levels, &scan->capacity, scan->depth + 1, sizeof(cby_stream *));

    if (levels == NULL)
        return cby_fail_memory(scan->error);
    scan->levels = levels;
    if (scan->source.length >= CBY_PATH_LIMIT)
        return cby_entry_fail(scan->error, ENAMETOOLONG, CUBBY_REASON_LIMIT, scan->from,
                              "it is too deep to be searched for what the policy protects");

    int result = cby_entry_open_stream(entry, &levels[scan->depth], scan->error);

    scan->depth += result == 0;
    return cby_error_ignore(scan->error, ENOENT) ? 0 : result;
}

/* Checks the entry at the end of the paths, and enters it if it is a directory. */
static int visit(struct scan *scan, int parent, const char *name)
{
    struct cby_entry entry = {scan->from->dir, cby_pathbuf_path(&scan->source), parent, name};
    struct cby_stat status;
    int result = cby_entry_probe(&entry, &status, scan->error);

    if (result == 0)
        result = cby_deny_check_replace(entry.dir, entry.path, status.type, scan->error);
    if (result == 0 && scan->to != NULL)
        result = cby_deny_check_replace(scan->to->dir, cby_pathbuf_path(&scan->destination),
                                        status.type, scan->error);
    if (result < 0 || status.type != CUBBY_TYPE_DIRECTORY)
        return result;
    if (scan->depth == 0 && scan->to != NULL)
        result = cby_deny_check_arrival(scan->from, scan->to, scan->error);
    return result < 0 ? result : enter(scan, &entry);
}

static int advance(struct scan *scan)
{
    size_t depth = scan->depth;
    cby_stream *stream = scan->levels[depth - 1];
    const char *name;
    int result = 0;

    if (cby_stream_next(stream, &name) < 0)
        return cby_dir_fail_errno(scan->error, scan->from->dir, cby_pathbuf_path(&scan->source),
                                  "cannot list the directory");
    if (name == NULL)
        cby_stream_close(&scan->levels[--scan->depth]);
    else if ((result = push(scan, name, name)) == 0)
        result = visit(scan, cby_stream_fd(stream), name);
    if (result == 0 && scan->depth <= depth)
        pop(scan);
    return result;
}

int cby_deny_check_tree(const struct cby_entry *from, const struct cby_entry *to,
                        cubby_error **error)
{
    struct scan scan = {.from = from, .to = to, .error = error};

    if (!has_patterns(from) && !has_patterns(to)) {
        int result = cby_deny_check_replace(from->dir, from->path, CBY_TYPE_NONE, error);

        if (result < 0 || to == NULL)
            return result;
        return cby_deny_check_replace(to->dir, to->path, CBY_TYPE_NONE, error);
    }

    int result = push(&scan, from->path, (to != NULL ? to : from)->path);

    if (result == 0)
        result = visit(&scan, from->parent, from->name);
    while (result == 0 && scan.depth > 0)
        result = advance(&scan);
    while (scan.depth > 0)
        cby_stream_close(&scan.levels[--scan.depth]);
    free(scan.levels);
    cby_pathbuf_free(&scan.source);
    cby_pathbuf_free(&scan.destination);
    return result;
}
