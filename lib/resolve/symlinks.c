/*
 * Following symlinks that end inside. This only works out a path that has none; a resolver then
 * opens that path as strictly as any other. So a race can cause a refusal but never an escape, and
 * deny rules see where a link really leads.
 */
#include "resolve/symlinks.h"

#include "base/pathbuf.h"
#include "os/fd.h"
#include "os/file.h"
#include "resolve/deny.h"
#include "resolve/entry.h"
#include "resolve/outside.h"
#include "resolve/resolver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINK_LIMIT 40

struct chase {
    cubby_dir *origin;
    const char *original;
    cubby_dir *dir;          /* origin, or our own handle on the root that a link has led to */
    struct cby_pathbuf done; /* real names alone */
    int here;                /* the directory that done names, or -1 until it is needed */
    const char *rest;
    char *spliced; /* holds rest once a link has been met */
    struct cby_link_budget budget;
    bool ends_as_directory;
    cubby_error **error;
};

static bool may_leave(const struct chase *chase)
{
    return (chase->origin->flags & CUBBY_OPTION_FOLLOW_ALLOWED) != 0 &&
           chase->origin->binding != NULL;
}

static int refuse_escape(const struct chase *chase)
{
    return cby_dir_fail(chase->error, EXDEV, CUBBY_REASON_ESCAPE, chase->origin, chase->original,
                        "a symlink on the path %s",
                        may_leave(chase) ? "ends outside every allowed root"
                                         : "is absolute or leaves the directory");
}

static int refuse_loop(const struct chase *chase)
{
    return cby_dir_fail(chase->error, ELOOP, CUBBY_REASON_SYMLINK, chase->origin, chase->original,
                        "its symlinks loop, number over %d or hold over %d bytes", LINK_LIMIT,
                        CBY_PATH_LIMIT - 1);
}

/* Puts the first length bytes of start in front of what is left to resolve. */
static int put_in_front(struct chase *chase, const char *start, size_t length)
{
    char *spliced;

    if (asprintf(&spliced, "%.*s%s", (int)length, start, chase->rest) < 0)
        return cby_fail_memory(chase->error);
    free(chase->spliced);
    chase->rest = chase->spliced = spliced;
    return 0;
}

static void start_at(struct chase *chase, cubby_dir *dir)
{
    if (chase->dir != chase->origin)
        cubby_dir_close(&chase->dir);
    chase->dir = dir;
    cby_pathbuf_cut(&chase->done, 0);
    cby_close(&chase->here);
}

/* A root that is a file ends the path, since the rest of its directory is not allowed. */
static int enter_root(struct chase *chase, const char *real)
{
    cubby_options options = cby_dir_options(chase->origin);
    cubby_dir *root = NULL;
    const char *name = NULL;
    int result =
        cby_dir_open_entrance(chase->origin->binding, real, &options, &root, &name, chase->error);

    if (result < 0)
        return result;
    start_at(chase, root);
    if (name == NULL)
        return 0;
    if (*chase->rest != '\0')
        return cby_dir_fail(chase->error, ENOTDIR, CUBBY_REASON_SYSTEM, root, name,
                            "a symlink needs this allowed root to be a directory");
    chase->ends_as_directory = false;
    return cby_pathbuf_push(&chase->done, name, strlen(name), chase->error);
}

/* What is left to resolve is an absolute path. The handle that was given serves if it can. */
static int leave(struct chase *chase)
{
    cubby_dir *origin = chase->origin;
    const struct cby_path *entrance = NULL;
    size_t length = strlen(origin->place);

    if (cby_path_within(chase->rest, strlen(chase->rest), origin->place, length)) {
        chase->rest += length > 1 ? length : 0;
        start_at(chase, origin);
        return 0;
    }

    int result = cby_find_entrance(&origin->binding->entrances, &chase->spliced, &chase->budget,
                                   &entrance, chase->error);

    chase->rest = chase->spliced;
    if (result < 0)
        return result;
    if (entrance == NULL)
        return chase->budget.links < 0 ? refuse_loop(chase) : refuse_escape(chase);
    if (strcmp(entrance->text, origin->place) != 0)
        return enter_root(chase, entrance->text);
    start_at(chase, origin);
    return 0;
}

/* The limit on bytes bounds the work that "a/../a/.." can cause. */
static int splice_target(struct chase *chase, const char *target)
{
    if (*target == '/' && !may_leave(chase))
        return refuse_escape(chase);
    if (!cby_link_budget_spend(&chase->budget, target))
        return refuse_loop(chase);

    int result = put_in_front(chase, target, strlen(target));

    cby_pathbuf_pop(&chase->done);
    return result == 0 && *target == '/' ? leave(chase) : result;
}

/* Takes a ".." at the top of the handle. Each uses up one of those that a link has paid for. */
static int climb_out(struct chase *chase)
{
    if (!may_leave(chase))
        return refuse_escape(chase);

    const char *place = chase->dir->place, *slash = strrchr(place, '/');
    int result = put_in_front(chase, place, slash > place ? (size_t)(slash - place) : 1);

    return result < 0 ? result : leave(chase);
}

static int follow_link(struct chase *chase, const struct cby_entry *entry)
{
    char *target = NULL;
    int result = cby_entry_readlink(entry, &target, chase->error);

    /* EINVAL: the entry was a link a moment ago, so the tree is changing. Refuse it as a link. */
    if (cby_error_ignore(chase->error, EINVAL))
        return cby_refuse_symlink(chase->error, entry->dir, entry->path);
    if (result == 0)
        result = cby_link_target_map(target) ? splice_target(chase, target) : refuse_escape(chase);
    free(target);
    return result;
}

/* Looks at the name that was just added to done. */
static int visit(struct chase *chase, bool *missing)
{
    const char *path = cby_pathbuf_path(&chase->done), *name = cby_pathbuf_name(&chase->done);
    struct cby_stat status = {0};
    int result = cby_deny_check(chase->dir, path, CBY_TYPE_NONE, chase->error);

    if (result == 0 && chase->here < 0 && name != path)
        result = cby_resolve_parent(chase->dir, chase->done.text, &chase->here, chase->error);

    int parent = chase->here;
    struct cby_entry entry = {chase->dir, path, parent >= 0 ? parent : chase->dir->fd, name};

    if (result == 0)
        result = cby_entry_probe(&entry, &status, chase->error);
    if (result < 0)
        return result;
    if (status.type == CUBBY_TYPE_SYMLINK)
        return follow_link(chase, &entry);
    *missing = status.type == CBY_TYPE_NONE;
    if (*missing || *chase->rest == '\0')
        return 0;
    result = cby_entry_open_directory(&entry, CBY_O_SEARCH, &chase->here, chase->error);
    cby_close(&parent);
    return result;
}

static int climb(struct chase *chase, bool missing)
{
    if (missing)
        return cby_dir_fail(chase->error, ENOENT, CUBBY_REASON_SYSTEM, chase->origin,
                            chase->original,
                            "a symlink on the path leads through a missing directory");
    if (chase->done.length == 0)
        return climb_out(chase);
    cby_pathbuf_pop(&chase->done);
    cby_close(&chase->here);
    return 0;
}

/* Names beneath a missing one are kept as they are, for an operation that creates them. */
static int chase_all(struct chase *chase, bool follow_last)
{
    bool missing = false;
    int result = 0;

    while (result == 0 && *chase->rest != '\0') {
        const char *name = chase->rest + (*chase->rest == '/');
        size_t length = strcspn(name, "/");

        chase->rest = name + length;
        chase->ends_as_directory = length <= 2 && strncmp(name, "..", length) == 0;
        if (chase->ends_as_directory) {
            result = length == 2 ? climb(chase, missing) : 0;
            continue;
        }
        result = cby_pathbuf_push(&chase->done, name, length, chase->error);
        if (result == 0 && chase->done.length >= CBY_PATH_LIMIT)
            result = cby_dir_fail(chase->error, ENAMETOOLONG, CUBBY_REASON_LIMIT, chase->origin,
                                  chase->original, "its symlinks make it longer than %d bytes",
                                  CBY_PATH_LIMIT - 1);
        if (result == 0 && !missing && (follow_last || *chase->rest != '\0'))
            result = visit(chase, &missing);
    }
    return result;
}

int cby_follow_links(cubby_dir *dir, const char *path, bool follow_last, cubby_dir **other,
                     char **expanded, bool *must_be_directory, cubby_error **error)
{
    struct chase chase = {.origin = dir,
                          .original = path,
                          .dir = dir,
                          .here = -1,
                          .rest = path,
                          .budget = {LINK_LIMIT, CBY_PATH_LIMIT - 1},
                          .error = error};
    int result = chase_all(&chase, follow_last);

    if (result == 0) {
        *must_be_directory |= chase.ends_as_directory;
        *expanded = strdup(cby_pathbuf_path(&chase.done));
        if (*expanded == NULL)
            result = cby_fail_memory(error);
    }
    *other = chase.dir != dir ? chase.dir : NULL;
    cby_close(&chase.here);
    cby_pathbuf_free(&chase.done);
    free(chase.spliced);
    return result;
}
