/* Looking without opening: stat, readlink, listing and finding. */
#include "fs/find.h"
#include "fs/removed.h"
#include "os/stat.h"
#include "os/stream.h"
#include "resolve/deny.h"
#include "resolve/dir.h"
#include "resolve/entry.h"
#include "resolve/handle.h"
#include "resolve/lookup.h"

#include <stdlib.h>
#include <string.h>

struct cubby_list {
    cubby_dir *dir; /* our own handle on the directory, so that we can outlive the caller's */
    cby_stream *stream;
    struct cby_find *find; /* takes the stream's place in a search */
};

static cubby_stat describe(const struct cby_stat *found)
{
    return (cubby_stat){
        .type = found->type,
        .mode = found->mode,
        .uid = found->uid,
        .gid = found->gid,
        .size = (uint64_t)found->size,
        .links = found->links,
        .device = found->device,
        .inode = found->inode,
        .mtime_seconds = found->mtime_seconds,
        .mtime_nanoseconds = found->mtime_nanoseconds,
    };
}

static int examine(const struct cby_entry *entry, struct cby_stat *status, cubby_error **error)
{
    int result = cby_entry_status(entry, status, error);

    if (result == 0 && status->links == 0 && strcmp(entry->name, ".") == 0)
        return cby_fail_removed(error, entry->dir, ".");
    return result;
}

int cubby_dir_stat(cubby_dir *dir, const char *path, cubby_stat *status, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_stat found;
    struct cby_lookup lookup;

    if (cby_require(&failure, status) == 0) {
        *status = (cubby_stat){0};
        if (cby_lookup_open(&lookup, dir, path, CBY_FOLLOW_PARENTS, &failure) == 0 &&
            examine(&lookup.entry, &found, &failure) == 0)
            *status = describe(&found);
        cby_lookup_close(&lookup);
    }
    return cby_dir_return(dir, "stat", failure, error);
}

int cubby_dir_readlink(cubby_dir *dir, const char *path, char **target, cubby_error **error)
{
    cubby_error *failure = NULL;
    struct cby_stat found;
    struct cby_lookup lookup;

    if (cby_require(&failure, target) == 0) {
        *target = NULL;
        if (cby_lookup_open(&lookup, dir, path, CBY_FOLLOW_PARENTS, &failure) == 0 &&
            cby_entry_status(&lookup.entry, &found, &failure) == 0)
            (void)cby_entry_readlink(&lookup.entry, target, &failure);
        cby_lookup_close(&lookup);
    }
    return cby_dir_return(dir, "readlink", failure, error);
}

static int open_list(cubby_dir *dir, const char *path, cubby_list **list, cubby_error **error)
{
    cubby_list *made = calloc(1, sizeof(*made));

    if (made == NULL)
        return cby_fail_memory(error);

    int result = cby_dir_open_sub(dir, path, &made->dir, error);

    if (result == 0) {
        struct cby_entry itself = {made->dir, ".", made->dir->fd, "."};

        result = cby_entry_open_stream(&itself, &made->stream, error);
    }
    if (result < 0)
        cubby_list_close(&made);
    *list = made;
    return result;
}

int cubby_list_open(cubby_dir *dir, const char *path, cubby_list **list, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, list) == 0) {
        *list = NULL;
        (void)open_list(dir, path, list, &failure);
    }
    return cby_dir_return(dir, "list", failure, error);
}

static int open_find(cubby_dir *dir, const char *path, const char *pattern, cubby_list **list,
                     cubby_error **error)
{
    cubby_list *made = calloc(1, sizeof(*made));

    if (made == NULL)
        return cby_fail_memory(error);

    int result = cby_dir_open_sub(dir, path, &made->dir, error);

    if (result == 0)
        result = cby_find_open(made->dir, path, pattern, &made->find, error);
    if (result < 0)
        cubby_list_close(&made);
    *list = made;
    return result;
}

int cubby_list_find(cubby_dir *dir, const char *path, const char *pattern, uint64_t flags,
                    cubby_list **list, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, list) == 0) {
        *list = NULL;
        if (cby_check_flags(flags, 0, &failure) == 0)
            (void)open_find(dir, path, pattern, list, &failure);
    }
    return cby_dir_return(dir, "list", failure, error);
}

static int next_found(cubby_list *list, const char **name, cubby_stat *status, cubby_error **error)
{
    struct cby_stat found;
    int result = cby_find_next(list->find, name, status != NULL ? &found : NULL, error);

    if (*name != NULL && status != NULL)
        *status = describe(&found);
    return result;
}

/* Leaves out what is denied, and what has gone since the directory was read. */
static int next(cubby_list *list, const char **name, cubby_stat *status, cubby_error **error)
{
    struct cby_entry itself = {list->dir, ".", list->dir->fd, "."};
    const char *found;
    struct cby_stat own;
    bool denied;

    while (cby_stream_next(list->stream, &found) == 0) {
        if (found == NULL)
            return cby_check_not_removed(&itself, list->stream, error);
        if (cby_deny_test(list->dir, found, CBY_TYPE_NONE, &denied, error) < 0)
            return cby_error_result(error);
        if (denied)
            continue;
        if (status != NULL) {
            if (cby_stat_at(list->dir->fd, found, &own) < 0) {
                if (errno == ENOENT)
                    continue;
                return cby_dir_fail_errno(error, list->dir, found, "cannot look it up");
            }
            *status = describe(&own);
        }
        *name = found;
        return 0;
    }
    return cby_dir_fail_errno(error, list->dir, ".", "cannot list the directory");
}

int cubby_list_next(cubby_list *list, const char **name, cubby_stat *status, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, name) == 0) {
        *name = NULL;
        if (cby_require(&failure, list) == 0)
            (void)(list->find != NULL ? next_found : next)(list, name, status, &failure);
    }
    return cby_dir_return(list != NULL ? list->dir : NULL, "list", failure, error);
}

void cubby_list_close(cubby_list **list)
{
    if (list == NULL || *list == NULL)
        return;
    cby_stream_close(&(*list)->stream);
    cby_find_close(&(*list)->find);
    cubby_dir_close(&(*list)->dir);
    free(*list);
    *list = NULL;
}
