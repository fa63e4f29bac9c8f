/* Atomic, durable replacement of a file, from a buffer or in pieces. */
#include "fs/writer.h"

#include "fs/flush.h"
#include "fs/tempfile.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/stat.h"
#include "resolve/dir.h"
#include "resolve/entry.h"
#include "resolve/handle.h"
#include "resolve/lookup.h"

#include <stdlib.h>
#include <string.h>

struct cubby_writer {
    struct cby_entry entry; /* its dir is our own handle on the parent */
    struct cby_tempfile temp;
    uint64_t flags;
    mode_t mode;
    int failed; /* the errno of a write that failed */
    char name[];
};

/* Refuses early what the rename would refuse late or destroy, and chooses the mode. */
static int check_destination(const struct cby_lookup *lookup, uint64_t flags, uint32_t *mode,
                             cubby_error **error)
{
    const struct cby_entry *entry = &lookup->entry;
    struct cby_stat status;
    int result = cby_entry_probe(entry, &status, error);

    if (result < 0)
        return result;

    cubby_type found = lookup->must_be_directory ? CUBBY_TYPE_DIRECTORY : status.type;

    if (*mode == 0)
        *mode = found == CUBBY_TYPE_FILE ? status.mode & 0777 : 0600;
    if (status.type != CBY_TYPE_NONE && (flags & CUBBY_WRITE_NO_REPLACE) != 0)
        return cby_entry_fail(error, EEXIST, CUBBY_REASON_SYSTEM, entry, "it is not replaced");
    return found == CBY_TYPE_NONE || found == CUBBY_TYPE_SYMLINK
               ? 0
               : cby_entry_need_file(entry, found, error);
}

/* A handle of the writer's own lets it outlive the caller's. */
static int hold_parent(struct cby_lookup *lookup, cubby_dir **parent, cubby_error **error)
{
    const struct cby_entry *entry = &lookup->entry;
    int fd = cby_dup(entry->parent);
    char *slash = strrchr(lookup->path, '/');

    if (fd < 0)
        return cby_entry_fail_errno(error, entry, "cannot keep its directory open");
    if (slash != NULL)
        *slash = '\0';
    return cby_dir_new_sub(entry->dir, slash != NULL ? lookup->path : ".", fd, parent, error);
}

static int start(struct cby_lookup *lookup, uint64_t flags, uint32_t mode, cubby_writer **writer,
                 cubby_error **error)
{
    size_t name_size = strlen(lookup->entry.name) + 1;
    cubby_writer *made = calloc(1, sizeof(*made) + name_size);

    if (made == NULL)
        return cby_fail_memory(error);
    memcpy(made->name, lookup->entry.name, name_size);
    made->entry.path = made->entry.name = made->name;
    made->temp.fd = -1;
    made->flags = flags;
    made->mode = (mode_t)mode;

    int result = hold_parent(lookup, &made->entry.dir, error);

    if (made->entry.dir != NULL) {
        made->entry.parent = made->entry.dir->fd;
        result = cby_tempfile_create(&made->temp, &made->entry, 0600, error);
    }
    if (made->temp.fd < 0)
        cubby_writer_abort(&made);
    *writer = made;
    return result;
}

static int open_writer(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                       cubby_writer **writer, cubby_error **error)
{
    struct cby_lookup lookup;

    if (cby_check_flags(flags, CUBBY_WRITE_NO_REPLACE | CUBBY_WRITE_NO_SYNC, error) < 0 ||
        cby_check_mode(mode, error) < 0)
        return cby_error_result(error);

    int result = cby_lookup_open_to_change(&lookup, dir, path, error);

    if (result == 0)
        result = cby_lookup_check_write(&lookup, CUBBY_TYPE_FILE, error);
    if (result == 0)
        result = check_destination(&lookup, flags, &mode, error);
    if (result == 0)
        result = start(&lookup, flags, mode, writer, error);
    cby_lookup_close(&lookup);
    return result;
}

static int check_intact(const cubby_writer *writer, cubby_error **error)
{
    if (writer->failed == 0)
        return 0;
    return cby_entry_fail(error, writer->failed, CUBBY_REASON_SYSTEM, &writer->entry,
                          "an earlier write failed, so the file is left as it was");
}

static int append(cubby_writer *writer, const void *data, size_t size, cubby_error **error)
{
    int result = check_intact(writer, error);

    if (result == 0 && size > 0)
        result = cby_require(error, data);
    if (result == 0 && cby_write_all(writer->temp.fd, data, size) < 0)
        result = cby_entry_fail_errno(error, &writer->entry, "cannot write the new content");
    writer->failed = -result;
    return result;
}

/* The mode comes last, because a write clears set-id bits. */
static int commit(cubby_writer *writer, cubby_error **error)
{
    const struct cby_entry *entry = &writer->entry;
    int result = check_intact(writer, error);

    if (result == 0 && cby_chmod_fd(writer->temp.fd, writer->mode) < 0)
        result = cby_entry_fail_errno(error, entry, "cannot set the mode");
    if (result == 0)
        result = cby_tempfile_commit(&writer->temp, entry, writer->flags, error);
    if (result == 0 && (writer->flags & CUBBY_WRITE_NO_SYNC) == 0)
        result = cby_sync_directory(entry->parent, writer->temp.fd, entry, error);
    return result;
}

int cby_writer_fd(const cubby_writer *writer)
{
    return writer->temp.fd;
}

int cubby_writer_open(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                      cubby_writer **writer, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, writer) == 0) {
        *writer = NULL;
        (void)open_writer(dir, path, flags, mode, writer, &failure);
    }
    return cby_dir_return(dir, "write", failure, error);
}

int cubby_writer_write(cubby_writer *writer, const void *data, size_t size, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (writer == NULL) {
        (void)cby_require(&failure, writer);
        return cby_api_return(NULL, failure, error);
    }
    (void)append(writer, data, size, &failure);
    return cby_dir_return(writer->entry.dir, "write", failure, error);
}

int cubby_writer_commit(cubby_writer **writer, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (writer == NULL || *writer == NULL) {
        (void)cby_fail_invalid(&failure, "there is no writer, so nothing was written");
        return cby_api_return(NULL, failure, error);
    }
    (void)commit(*writer, &failure);

    int result = cby_dir_return((*writer)->entry.dir, "write", failure, error);

    cubby_writer_abort(writer);
    return result;
}

void cubby_writer_abort(cubby_writer **writer)
{
    int saved = errno;

    if (writer == NULL || *writer == NULL)
        return;
    cby_tempfile_close(&(*writer)->temp, &(*writer)->entry);
    cubby_dir_close(&(*writer)->entry.dir);
    free(*writer);
    *writer = NULL;
    errno = saved;
}

int cubby_file_write(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                     const void *data, size_t size, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_writer *writer = NULL;

    (void)open_writer(dir, path, flags, mode, &writer, &failure);
    if (writer != NULL && append(writer, data, size, &failure) == 0)
        (void)commit(writer, &failure);
    cubby_writer_abort(&writer);
    return cby_dir_return(dir, "write", failure, error);
}
