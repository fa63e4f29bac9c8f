/*
 * Copies a directory. One that is new at the destination is built under a temporary name and
 * appears whole, or not at all; one that exists is merged into. Each level holds a descriptor on
 * either side.
 */
#include "fs/copy_tree.h"

#include "base/array.h"
#include "base/pathbuf.h"
#include "fs/copy_file.h"
#include "fs/flush.h"
#include "fs/tempfile.h"
#include "os/fd.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

/* Ends the search for an ancestor on a file system whose ".." goes round in circles. */
#define ANCESTOR_LIMIT 4096

struct level {
    cby_stream *source;
    struct cby_tempfile destination; /* it has a name only at the top of a new part of the tree */
    bool is_new;
    mode_t mode;
    size_t source_end, destination_end; /* in the two path buffers */
};

struct tree {
    struct cby_copy *copy;
    const struct cby_copy_pair *top;
    struct cby_stat top_destination;
    struct cby_pathbuf source, destination;
    struct level *levels;
    size_t depth, capacity;
};

static int refuse_overlap(const struct tree *tree)
{
    return cby_entry_fail(tree->copy->error, EINVAL, CUBBY_REASON_INVALID, &tree->top->source,
                          "cannot copy a directory into itself ('%s')",
                          tree->top->destination.path);
}

/* Refuses a copy into itself before anything is written. check_overlap catches what this misses. */
static int check_ancestors(const struct tree *tree)
{
    const struct cby_entry *entry = &tree->top->destination;
    struct cby_stat status, below = {0};
    int fd = -1, result = 0;

    for (int i = 0; i < ANCESTOR_LIMIT && result == 0; i++) {
        int child = fd;

        fd = cby_open_at(i == 0 ? entry->parent : child, i == 0 ? "." : "..",
                         CBY_O_SEARCH | O_DIRECTORY, 0);
        cby_close(&child);
        if (fd < 0 || cby_stat_fd(fd, &status) < 0) {
            if (errno != EACCES && errno != EPERM && errno != ENOENT)
                result = cby_entry_fail_errno(tree->copy->error, entry, "cannot see what holds it");
            break;
        }
        if (cby_same_inode(&status, &below))
            break;
        if (cby_same_inode(&status, &tree->top->source_status))
            result = refuse_overlap(tree);
        below = status;
    }
    cby_close(&fd);
    return result;
}

/* A copy must not read a directory that it writes, nor write to one that it reads. */
static int check_overlap(const struct tree *tree, const struct cby_copy_pair *pair)
{
    if (cby_same_inode(&pair->source_status, &tree->top_destination) ||
        cby_same_inode(&pair->destination_status, &tree->top->source_status))
        return refuse_overlap(tree);
    return 0;
}

/* The pair at the end of the path buffers, which lies in the deepest level. */
static struct cby_copy_pair current(const struct tree *tree)
{
    if (tree->depth == 0)
        return *tree->top;

    const struct level *level = &tree->levels[tree->depth - 1];

    return (struct cby_copy_pair){
        .source = {tree->top->source.dir, cby_pathbuf_path(&tree->source),
                   cby_stream_fd(level->source), cby_pathbuf_name(&tree->source)},
        .destination = {tree->top->destination.dir, cby_pathbuf_path(&tree->destination),
                        level->destination.fd, cby_pathbuf_name(&tree->destination)},
        .in_tempdir = level->is_new,
    };
}

/* A new directory is writable until it is full, whatever the source's mode. */
static int open_destination(struct cby_copy *copy, const struct cby_copy_pair *pair,
                            struct level *level)
{
    const struct cby_entry *entry = &pair->destination;
    mode_t mode = (level->mode & 01777) | S_IRWXU;

    copy->audited = entry->dir;
    if (level->is_new && !pair->in_tempdir)
        return cby_tempfile_mkdir(&level->destination, entry, mode, copy->error);
    if (level->is_new && cby_mkdir_at(entry->parent, entry->name, mode) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot make the directory");
    return cby_entry_open_directory(entry, O_RDONLY, &level->destination.fd, copy->error);
}

static int make_room(struct tree *tree, const struct cby_entry *source)
{
    uint64_t limit = tree->copy->options->limits[CUBBY_LIMIT_DEPTH];

    if (tree->depth > limit)
        return cby_entry_fail(tree->copy->error, EFBIG, CUBBY_REASON_LIMIT, source,
                              "the copy would pass its limit of %llu levels",
                              (unsigned long long)limit);

    struct level *levels =
        cby_array_grow(tree->levels, &tree->capacity, tree->depth + 1, sizeof(*levels));

    if (levels == NULL)
        return cby_fail_memory(tree->copy->error);
    tree->levels = levels;
    return 0;
}

static int enter(struct tree *tree, const struct cby_copy_pair *pair)
{
    struct cby_copy *copy = tree->copy;
    struct level level = {.destination = {.fd = -1},
                          .is_new = pair->destination_status.type == CBY_TYPE_NONE,
                          .mode = pair->source_status.mode,
                          .source_end = tree->source.length,
                          .destination_end = tree->destination.length};
    int result = check_overlap(tree, pair);

    copy->audited = pair->source.dir;
    if (result == 0)
        result = make_room(tree, &pair->source);
    if (result == 0)
        result = cby_entry_open_stream(&pair->source, &level.source, copy->error);
    if (result == 0)
        result = open_destination(copy, pair, &level);
    if (result < 0) {
        cby_stream_close(&level.source);
        return result;
    }
    tree->levels[tree->depth++] = level;
    return 0;
}

/* Removes the owner's permissions that were added for filling the directory. */
static int restrict_mode(const struct level *level)
{
    mode_t added = S_IRWXU & ~level->mode;
    struct cby_stat status;

    if (!level->is_new || added == 0)
        return 0;
    if (cby_stat_fd(level->destination.fd, &status) < 0)
        return -1;
    return cby_chmod_fd(level->destination.fd, status.mode & ~added);
}

static int complete(const struct tree *tree, struct level *level, const struct cby_entry *entry)
{
    struct cby_copy *copy = tree->copy;
    int fd = level->destination.fd;
    int result = copy->sync ? cby_sync_directory(fd, fd, entry, copy->error) : 0;

    if (result == 0 && restrict_mode(level) < 0)
        result = cby_entry_fail_errno(copy->error, entry, "cannot set the mode");
    if (result < 0 || level->destination.name[0] == '\0')
        return result;
    result = cby_tempfile_commit(&level->destination, entry, CUBBY_WRITE_NO_REPLACE, copy->error);
    if (result == 0 && copy->sync && tree->depth == 0)
        result = cby_sync_directory(entry->parent, fd, entry, copy->error);
    return result;
}

static void return_to(struct tree *tree, const struct level *level)
{
    cby_pathbuf_cut(&tree->source, level->source_end);
    cby_pathbuf_cut(&tree->destination, level->destination_end);
}

/*
 * Ends the deepest level: completes it if all went well, and otherwise removes its temporary
 * directory.
 */
static int leave(struct tree *tree, int result)
{
    struct level *level = &tree->levels[--tree->depth];

    return_to(tree, level);

    struct cby_copy_pair pair = current(tree);

    cby_stream_close(&level->source);
    if (result == 0)
        result = complete(tree, level, &pair.destination);
    cby_tempfile_close(&level->destination, &pair.destination);
    return result;
}

static int extend(struct tree *tree, const char *source, const char *destination)
{
    cubby_error **error = tree->copy->error;
    int result = cby_pathbuf_push(&tree->source, source, strlen(source), error);

    return result < 0
               ? result
               : cby_pathbuf_push(&tree->destination, destination, strlen(destination), error);
}

static int copy_current(struct tree *tree)
{
    struct cby_copy_pair pair = current(tree);
    int result = cby_copy_examine(tree->copy, &pair);

    if (result < 0)
        return result;
    if (pair.source_status.type == CUBBY_TYPE_DIRECTORY)
        return enter(tree, &pair);
    return cby_copy_file(tree->copy, &pair, false);
}

static int advance(struct tree *tree)
{
    const struct level *level = &tree->levels[tree->depth - 1];
    const char *found;

    return_to(tree, level);
    if (cby_stream_next(level->source, &found) < 0)
        return cby_dir_fail_errno(tree->copy->error, tree->top->source.dir,
                                  cby_pathbuf_path(&tree->source), "cannot list the directory");
    if (found == NULL)
        return leave(tree, 0);

    int result = extend(tree, found, found);

    return result < 0 ? result : cby_copy_skip(tree->copy, copy_current(tree));
}

int cby_copy_tree(struct cby_copy *copy, const struct cby_copy_pair *top)
{
    struct tree tree = {.copy = copy, .top = top};
    int result = check_ancestors(&tree);

    if (result == 0)
        result = extend(&tree, top->source.path, top->destination.path);
    if (result == 0)
        result = enter(&tree, top);
    if (result == 0 && cby_stat_fd(tree.levels[0].destination.fd, &tree.top_destination) < 0)
        result = cby_entry_fail_errno(copy->error, &top->destination, "cannot examine it");
    while (result == 0 && tree.depth > 0)
        result = advance(&tree);
    while (tree.depth > 0)
        (void)leave(&tree, result);
    free(tree.levels);
    cby_pathbuf_free(&tree.source);
    cby_pathbuf_free(&tree.destination);
    return result;
}
