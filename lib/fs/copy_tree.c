/*
 * Copies a directory. One that is new at the destination is built under a temporary name and
 * appears whole, or not at all; one that exists is merged into. Each level holds a descriptor on
 * either side.
 *
 * Nothing gets its final name before its content is on the disk. The first few files are synced one
 * by one; after those, one sync of the volume serves a whole new directory, or a batch of files.
 */
#include "fs/copy_tree.h"

#include "base/array.h"
#include "base/pathbuf.h"
#include "fs/copy_batch.h"
#include "fs/copy_directory.h"
#include "fs/copy_file.h"
#include "fs/copy_link.h"
#include "fs/flush.h"
#include "fs/removed.h"
#include "os/content.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/final_path.h"

#include <stdlib.h>
#include <string.h>

/* Ends the search for an ancestor on a file system whose ".." goes round in circles. */
#define ANCESTOR_LIMIT 4096
/* A sync of the volume also waits for what others wrote, which so few entries do not repay. */
#define SYNCED_SINGLY 8

struct level {
    cby_stream *source;
    struct cby_copy_directory destination;
    struct cby_batch batch;
    size_t temporary; /* for a new directory, the level of the temporary one that holds it */
    /* Kept at that level, or at that of a directory that existed. */
    unsigned synced_singly;
    bool syncs_together;
    size_t source_end, destination_end; /* in the two path buffers */
};

struct tree {
    struct cby_copy *copy;
    const struct cby_copy_pair *top;
    struct cby_stat top_destination;
    struct cby_pathbuf source, destination;
    struct level *levels;
    size_t depth, capacity;
    struct cby_climbed climbed;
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

        if (CBY_WINDOWS && i > 0)
            fd = cby_open_above(child);
        else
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
                        level->destination.open.fd, cby_pathbuf_name(&tree->destination)},
        .in_tempdir = level->destination.is_new,
    };
}

static int make_room(struct tree *tree, const struct cby_entry *source)
{
    uint64_t limit = tree->copy->options->limits[CUBBY_LIMIT_DEPTH];

    if (tree->depth > limit)
        return cby_entry_fail(tree->copy->error, EFBIG, CUBBY_REASON_LIMIT, source,
                              "the copy would pass its limit of %llu levels; --max-depth raises it",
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
    struct level level = {.batch = {.waiting = {.fd = -1}},
                          .temporary = pair->in_tempdir ? tree->levels[tree->depth - 1].temporary
                                                        : tree->depth,
                          .source_end = tree->source.length,
                          .destination_end = tree->destination.length};
    int result = check_overlap(tree, pair);

    copy->audited = pair->source.dir;
    if (result == 0)
        result = make_room(tree, &pair->source);
    if (result == 0)
        result = cby_copy_advise(copy, pair,
                                 cby_entry_open_stream(&pair->source, &level.source, copy->error));
    if (result == 0)
        result = cby_copy_directory_open(copy, pair, &level.destination);
    if (result < 0) {
        cby_stream_close(&level.source);
        return result;
    }
    tree->levels[tree->depth++] = level;
    return 0;
}

/* Decides whether one more entry of level waits for a sync of the volume. */
static int plan_sync(const struct tree *tree, const struct level *level,
                     const struct cby_entry *entry, bool *later)
{
    struct level *owner = &tree->levels[level->temporary];

    if (tree->copy->sync && owner->synced_singly <= SYNCED_SINGLY &&
        owner->synced_singly++ == SYNCED_SINGLY) {
        int can = cby_can_sync_file_system(owner->destination.open.fd);

        if (can < 0)
            return cby_entry_fail_errno(tree->copy->error, entry, "cannot examine its volume");
        owner->syncs_together = can;
    }
    *later = owner->syncs_together;
    return 0;
}

static int sync_level(const struct tree *tree, const struct level *level,
                      const struct cby_entry *entry)
{
    const struct cby_copy_directory *directory = &level->destination;
    int fd = directory->open.fd;
    bool later = false;

    if (directory->is_new && plan_sync(tree, level, entry, &later) < 0)
        return cby_error_result(tree->copy->error);
    if (!later)
        return cby_sync_directory(fd, fd, entry, tree->copy->error);
    return level->temporary == tree->depth ? cby_sync_all(fd, entry, tree->copy->error) : 0;
}

/* The directory of level as a name in itself, which is where its batch lies. */
static struct cby_entry inside(const struct level *level, const struct cby_entry *entry)
{
    return (struct cby_entry){entry->dir, entry->path, level->destination.open.fd, "."};
}

static int complete(const struct tree *tree, struct level *level, const struct cby_copy_pair *pair)
{
    struct cby_copy *copy = tree->copy;
    const struct cby_entry *entry = &pair->destination, within = inside(level, entry);
    struct cby_tempfile *open = &level->destination.open;
    int result = cby_batch_land(copy, &level->batch, &within);

    if (result == 0)
        result = cby_copy_directory_finish(copy, &level->destination, entry);
    if (result == 0 && copy->sync)
        result = sync_level(tree, level, entry);
    if (result < 0 || open->name[0] == '\0')
        return result;
    result = cby_tempfile_commit(open, entry, CUBBY_WRITE_NO_REPLACE, copy->error);
    if (result == 0 && copy->sync && tree->depth == 0)
        result = cby_sync_directory(entry->parent, open->fd, entry, copy->error);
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
    struct cby_entry within = inside(level, &pair.destination);

    if (result == 0 && tree->depth == 0)
        result = cby_check_not_removed(&pair.source, level->source, tree->copy->error);
    cby_stream_close(&level->source);
    if (result == 0)
        result = complete(tree, level, &pair);
    cby_batch_discard(&level->batch, &within);
    cby_copy_directory_close(tree->copy, &level->destination, &pair.destination);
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

static int copy_link(struct tree *tree, const struct cby_copy_pair *pair)
{
    const struct level *top = &tree->levels[0];
    const struct level *temporary = &tree->levels[tree->levels[tree->depth - 1].temporary];
    size_t start = top->source_end + (top->source_end > 0);
    bool is_deeper = pair->in_tempdir && temporary != top;
    struct cby_link_place place = {
        .path = tree->source.text + start,
        .source = cby_stream_fd(top->source),
        .destination = top->destination.open.fd,
        .temporary = pair->in_tempdir ? temporary->destination.open.fd : -1,
        .temporary_length = is_deeper ? temporary->source_end - start : 0,
        .climbed = &tree->climbed,
    };

    return cby_copy_link(tree->copy, pair, &place);
}

static int copy_file(struct tree *tree, struct cby_copy_pair *pair)
{
    struct level *level = &tree->levels[tree->depth - 1];
    int result = plan_sync(tree, level, &pair->destination, &pair->is_synced_later);

    if (result < 0)
        return result;
    if (pair->is_synced_later && !pair->in_tempdir)
        return cby_batch_add(tree->copy, &level->batch, pair);
    return cby_copy_file(tree->copy, pair);
}

static int copy_current(struct tree *tree)
{
    struct cby_copy_pair pair = current(tree);
    int result = cby_copy_examine(tree->copy, &pair);

    if (result < 0)
        return result;
    if (pair.source_status.type == CUBBY_TYPE_DIRECTORY)
        return enter(tree, &pair);
    if (pair.source_status.type == CUBBY_TYPE_SYMLINK)
        return copy_link(tree, &pair);
    return copy_file(tree, &pair);
}

static int land_batch(struct tree *tree)
{
    struct level *level = &tree->levels[tree->depth - 1];
    struct cby_entry within = {tree->top->destination.dir, cby_pathbuf_path(&tree->destination),
                               level->destination.open.fd, "."};

    return cby_batch_land(tree->copy, &level->batch, &within);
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
    if (cby_batch_is_full(&level->batch) && land_batch(tree) < 0)
        return cby_error_result(tree->copy->error);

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
    if (result == 0 && cby_stat_fd(tree.levels[0].destination.open.fd, &tree.top_destination) < 0)
        result = cby_entry_fail_errno(copy->error, &top->destination, "cannot examine it");
    while (result == 0 && tree.depth > 0)
        result = advance(&tree);
    while (tree.depth > 0)
        (void)leave(&tree, result);
    free(tree.levels);
    cby_climbed_free(&tree.climbed);
    cby_pathbuf_free(&tree.source);
    cby_pathbuf_free(&tree.destination);
    return result;
}
