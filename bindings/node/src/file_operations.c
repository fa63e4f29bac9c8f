/* Operations on a confined directory. */
#include "call.h"
#include "handle.h"
#include "notes.h"
#include "operations.h"
#include "results.h"
#include "values.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NO_MEMORY "cubby: Cannot allocate memory (ENOMEM): out of memory"
#define BATCH_SIZE 256

/*
 * Part of a listing: large enough to be worth a call on the pool, small enough not to stall the
 * event loop.
 */
struct batch {
    uint32_t count;
    char *names[BATCH_SIZE];
    cubby_stat statuses[BATCH_SIZE];
};

/* Shared between a copy on the pool and the thread that asked for it. */
struct progress {
    atomic_bool cancelled;
    _Atomic uint64_t entries;
    _Atomic uint64_t bytes;
};

static void end_dir(void *object)
{
    cubby_dir *dir = object;

    cubby_dir_close(&dir);
}

static void end_writer(void *object)
{
    cubby_writer *writer = object;

    cubby_writer_abort(&writer);
}

static void end_list(void *object)
{
    cubby_list *list = object;

    cubby_list_close(&list);
}

static void end_batch(void *object)
{
    struct batch *batch = object;

    while (batch->count > 0)
        free(batch->names[--batch->count]);
    free(batch);
}

const struct kind dir_kind = {'d', "directory", end_dir, false};
const struct kind writer_kind = {'f', "file", end_writer, false};
static const struct kind list_kind = {'i', "listing", end_list, false};
static const struct kind batch_kind = {'h', "batch", end_batch, false};
static const struct kind progress_kind = {'g', "copy", free, false};

static int dir_open(struct call *call)
{
    cubby_dir *dir = NULL;
    int result = cubby_dir_open(TEXT(0), OBJECT(1), &dir, ERROR);

    return store_object(call, result, dir);
}

static int dir_open_fd(struct call *call)
{
    cubby_dir *dir = NULL;
    int result = cubby_dir_open_fd((int)NUMBER(0), OBJECT(1), &dir, ERROR);

    return store_object(call, result, dir);
}

static int dir_open_sub(struct call *call)
{
    cubby_dir *dir = NULL;
    int result = cubby_dir_open_sub(OBJECT(0), TEXT(1), &dir, ERROR);

    return store_object(call, result, dir);
}

static int dir_guarantees(struct call *call)
{
    call->out.number = (int64_t)cubby_dir_guarantees(OBJECT(0));
    return 0;
}

static int file_open(struct call *call)
{
    return cubby_file_open(OBJECT(0), TEXT(1), FLAGS(2), MODE(3), &call->out.fd, ERROR);
}

static int file_read(struct call *call)
{
    void *data = NULL;
    int result = cubby_file_read(OBJECT(0), TEXT(1), (uint64_t)NUMBER(2), TEXT(3), &data,
                                 &call->out.size, ERROR);

    call->out.text = data;
    return result;
}

static int file_write(struct call *call)
{
    return cubby_file_write(OBJECT(0), TEXT(1), FLAGS(2), MODE(3), TEXT(4), call->in[4].size,
                            ERROR);
}

static int writer_open(struct call *call)
{
    cubby_writer *writer = NULL;
    int result = cubby_writer_open(OBJECT(0), TEXT(1), FLAGS(2), MODE(3), &writer, ERROR);

    return store_object(call, result, writer);
}

static int writer_write(struct call *call)
{
    return cubby_writer_write(OBJECT(0), TEXT(1), call->in[1].size, ERROR);
}

static int writer_commit(struct call *call)
{
    cubby_writer *writer = take_object(call, 0);

    return cubby_writer_commit(&writer, ERROR);
}

static int dir_stat(struct call *call)
{
    return cubby_dir_stat(OBJECT(0), TEXT(1), &call->out.status, ERROR);
}

static int dir_readlink(struct call *call)
{
    int result = cubby_dir_readlink(OBJECT(0), TEXT(1), &call->out.text, ERROR);

    call->out.size = result == 0 ? strlen(call->out.text) : 0;
    return result;
}

static int list_open(struct call *call)
{
    cubby_list *list = NULL;
    int result = cubby_list_open(OBJECT(0), TEXT(1), &list, ERROR);

    return store_object(call, result, list);
}

static int list_find(struct call *call)
{
    cubby_list *list = NULL;
    int result = cubby_list_find(OBJECT(0), TEXT(1), TEXT(2), 0, &list, ERROR);

    return store_object(call, result, list);
}

/* Argument 1 says whether each entry's status is wanted. An empty batch is the end. */
static int list_next(struct call *call)
{
    struct batch *batch = malloc(sizeof(*batch));

    if (batch == NULL)
        return call_fail(call, ENOMEM, NO_MEMORY);
    call->out.object = batch;
    for (batch->count = 0; batch->count < BATCH_SIZE; batch->count++) {
        cubby_stat *status = NUMBER(1) ? &batch->statuses[batch->count] : NULL;
        const char *name = NULL;
        int result = cubby_list_next(OBJECT(0), &name, status, ERROR);

        if (result < 0 || name == NULL)
            return result;
        batch->names[batch->count] = strdup(name);
        if (batch->names[batch->count] == NULL)
            return call_fail(call, ENOMEM, NO_MEMORY);
    }
    return 0;
}

static napi_value batch_to_js(napi_env env, struct call *call)
{
    const struct batch *batch = call->out.object;
    napi_value entries = new_array(env);

    for (uint32_t i = 0; i < batch->count; i++) {
        const char *name = batch->names[i];
        napi_value entry = NUMBER(1) ? new_status(env, &batch->statuses[i]) : new_object(env);

        if (!set_field(env, entry, "name", new_buffer(env, name, strlen(name))) ||
            !set_element(env, entries, i, entry))
            return NULL;
    }
    return entries;
}

static int dir_mkdir(struct call *call)
{
    return cubby_dir_mkdir(OBJECT(0), TEXT(1), FLAGS(2), MODE(3), ERROR);
}

static int dir_chmod(struct call *call)
{
    return cubby_dir_chmod(OBJECT(0), TEXT(1), MODE(2), ERROR);
}

static int dir_unlink(struct call *call)
{
    return cubby_dir_unlink(OBJECT(0), TEXT(1), ERROR);
}

static int dir_rmdir(struct call *call)
{
    return cubby_dir_rmdir(OBJECT(0), TEXT(1), ERROR);
}

static int dir_remove_tree(struct call *call)
{
    return cubby_dir_remove_tree(OBJECT(0), TEXT(1), ERROR);
}

static int dir_rename(struct call *call)
{
    return cubby_dir_rename(OBJECT(0), TEXT(1), OBJECT(2), TEXT(3), FLAGS(4), ERROR);
}

static int progress_new(struct call *call)
{
    call->out.object = calloc(1, sizeof(struct progress));
    return call->out.object != NULL ? 0 : call_fail(call, ENOMEM, NO_MEMORY);
}

static int progress_cancel(struct call *call)
{
    struct progress *progress = OBJECT(0);

    progress->cancelled = true;
    return 0;
}

static int progress_entries(struct call *call)
{
    call->out.number = (int64_t)((struct progress *)OBJECT(0))->entries;
    return 0;
}

static int progress_bytes(struct call *call)
{
    call->out.number = (int64_t)((struct progress *)OBJECT(0))->bytes;
    return 0;
}

static bool on_progress(void *context, uint64_t entries, uint64_t bytes)
{
    struct progress *progress = context;

    progress->entries = entries;
    progress->bytes = bytes;
    return !progress->cancelled;
}

/* The options belong to this copy alone, so setting their progress callback is safe. */
static int dir_copy(struct call *call)
{
    cubby_options_set_progress(OBJECT(5), on_progress, OBJECT(6));
    return cubby_dir_copy(OBJECT(0), TEXT(1), OBJECT(2), TEXT(3), FLAGS(4), OBJECT(5), ERROR);
}

const struct operation file_operations[] = {
    {"dirOpen", "so", dir_open, handle_to_js, &dir_kind},
    {"dirOpenFd", "no", dir_open_fd, handle_to_js, &dir_kind},
    {"dirOpenSub", "ds", dir_open_sub, handle_to_js, &dir_kind},
    {"dirGuarantees", "d", dir_guarantees, number_to_js, NULL},
    {"fileOpen", "dsnn", file_open, fd_to_js, NULL},
    {"fileRead", "dsnz", file_read, bytes_to_js, NULL},
    {"fileWrite", "dsnnb", file_write, NULL, NULL},
    {"writerOpen", "dsnn", writer_open, handle_to_js, &writer_kind},
    {"writerWrite", "fb", writer_write, NULL, NULL},
    {"writerCommit", "F", writer_commit, NULL, NULL},
    {"dirStat", "ds", dir_stat, status_to_js, NULL},
    {"dirReadlink", "ds", dir_readlink, bytes_to_js, NULL},
    {"listOpen", "ds", list_open, handle_to_js, &list_kind},
    {"listFind", "dsz", list_find, handle_to_js, &list_kind},
    {"listNext", "in", list_next, batch_to_js, &batch_kind},
    {"dirMkdir", "dsnn", dir_mkdir, NULL, NULL},
    {"dirChmod", "dsn", dir_chmod, NULL, NULL},
    {"dirUnlink", "ds", dir_unlink, NULL, NULL},
    {"dirRmdir", "ds", dir_rmdir, NULL, NULL},
    {"dirRemoveTree", "ds", dir_remove_tree, NULL, NULL},
    {"dirRename", "dsdsn", dir_rename, NULL, NULL},
    {"progressNew", "", progress_new, handle_to_js, &progress_kind},
    {"progressCancel", "g", progress_cancel, NULL, NULL},
    {"progressEntries", "g", progress_entries, number_to_js, NULL},
    {"progressBytes", "g", progress_bytes, number_to_js, NULL},
    {"dirCopy", "dsdsnog", dir_copy, NULL, NULL},
    {0},
};
