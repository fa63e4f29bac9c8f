/* Shares one sync among many files that are merged into a directory. */
#include "fs/copy_batch.h"

#include "base/array.h"
#include "base/pathbuf.h"
#include "fs/copy_file.h"
#include "fs/flush.h"
#include "os/file.h"

#include <string.h>

/* A batch takes room on the disk beside the files that it replaces, and is lost by a failure. */
#define MOST_FILES 4096
#define MOST_BYTES (UINT64_C(256) << 20)

static int fail_to_move(struct cby_copy *copy, const struct cby_entry *dir, const char *name)
{
    struct cby_pathbuf path = {0};
    int code = errno;

    if (cby_pathbuf_push(&path, dir->path, strlen(dir->path), copy->error) == 0 &&
        cby_pathbuf_push(&path, name, strlen(name), copy->error) == 0)
        (void)cby_dir_fail(copy->error, code, CUBBY_REASON_SYSTEM, dir->dir, path.text,
                           "cannot put it in place");
    cby_pathbuf_free(&path);
    return cby_error_result(copy->error);
}

/*
 * Only the names that were written are moved: the temporary directory is not listed, since another
 * process could add a name there that the rules protect here.
 */
static int move_all(struct cby_copy *copy, const struct cby_batch *batch,
                    const struct cby_entry *dir)
{
    for (size_t at = 0; at < batch->names_size; at += strlen(batch->names + at) + 1) {
        const char *name = batch->names + at;

        if (cby_rename_at(batch->waiting.fd, name, dir->parent, name) < 0)
            return fail_to_move(copy, dir, name);
    }
    return 0;
}

void cby_batch_discard(struct cby_batch *batch, const struct cby_entry *dir)
{
    cby_tempfile_close(&batch->waiting, dir);
    free(batch->names);
    *batch = (struct cby_batch){.waiting = {.fd = -1}};
}

int cby_batch_land(struct cby_copy *copy, struct cby_batch *batch, const struct cby_entry *dir)
{
    int result = batch->files > 0 ? cby_sync_all(batch->waiting.fd, dir, copy->error) : 0;

    if (result == 0)
        result = move_all(copy, batch, dir);
    cby_batch_discard(batch, dir);
    return result;
}

static int note_name(struct cby_batch *batch, const char *name, cubby_error **error)
{
    size_t size = strlen(name) + 1;
    char *names = cby_array_grow(batch->names, &batch->capacity, batch->names_size + size, 1);

    if (names == NULL)
        return cby_fail_memory(error);
    memcpy(names + batch->names_size, name, size);
    batch->names = names;
    batch->names_size += size;
    batch->files++;
    return 0;
}

int cby_batch_add(struct cby_copy *copy, struct cby_batch *batch, const struct cby_copy_pair *pair)
{
    struct cby_copy_pair aside = *pair;
    uint64_t before = copy->bytes;
    int result = batch->waiting.fd < 0
                     ? cby_tempfile_mkdir(&batch->waiting, &pair->destination, 0700, copy->error)
                     : 0;

    aside.destination.parent = batch->waiting.fd;
    aside.in_tempdir = aside.is_synced_later = true;
    if (result == 0)
        result = cby_copy_file(copy, &aside);
    if (result == 0)
        result = note_name(batch, pair->destination.name, copy->error);
    batch->bytes += copy->bytes - before;
    return result;
}

bool cby_batch_is_full(const struct cby_batch *batch)
{
    return batch->files >= MOST_FILES || batch->bytes >= MOST_BYTES;
}
