/* Atomic, durable replacement of a file, from a buffer or in pieces. */
#include "fs/writer.h"

#include "base/array.h"
#include "fs/edit.h"
#include "fs/flush.h"
#include "fs/metadata.h"
#include "fs/stored_mode.h"
#include "fs/tempfile.h"
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/spelling.h"
#include "os/stat.h"
#include "resolve/dir.h"
#include "resolve/entry.h"
#include "resolve/handle.h"
#include "resolve/lookup.h"

#include <stdlib.h>
#include <string.h>

#define EDITING (CUBBY_WRITE_EDIT | CUBBY_WRITE_IN_PLACE)
#define KNOWN_FLAGS (CUBBY_WRITE_NO_REPLACE | CUBBY_WRITE_NO_SYNC | EDITING)

struct cubby_writer {
    struct cby_entry entry; /* its dir is our own handle on the parent */
    struct cby_original original;
    struct cby_tempfile temp;
    /* In place there is no temporary, and the content waits here for the commit. */
    char *held;
    size_t held_size, held_capacity;
    uint64_t flags; /* CUBBY_WRITE_IN_PLACE only if there is an original */
    mode_t mode;    /* 0 unless it was given */
    int failed;     /* the errno of a write that failed */
    char name[];
};

static bool is_in_place(const cubby_writer *writer)
{
    return (writer->flags & CUBBY_WRITE_IN_PLACE) != 0;
}

static int find_destination(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                            uint64_t flags, struct cby_stat *status, cubby_error **error)
{
    bool replace = (flags & CUBBY_WRITE_NO_REPLACE) == 0, editing = (flags & EDITING) != 0;
    int result = editing ? cby_edit_lookup(lookup, dir, path, replace, status, error)
                         : cby_lookup_open_to_change(lookup, dir, path, error);

    if (result == 0)
        result = cby_lookup_check_write(lookup, CUBBY_TYPE_FILE, error);
    return result < 0 || editing ? result : cby_entry_probe(&lookup->entry, status, error);
}

/* Refuses early what the rename would refuse late or destroy. */
static int check_destination(const struct cby_lookup *lookup, uint64_t flags,
                             const struct cby_stat *status, cubby_error **error)
{
    const struct cby_entry *entry = &lookup->entry;
    cubby_type found = lookup->must_be_directory ? CUBBY_TYPE_DIRECTORY : status->type;

    if (status->type != CBY_TYPE_NONE && (flags & CUBBY_WRITE_NO_REPLACE) != 0)
        return cby_entry_fail(error, EEXIST, CUBBY_REASON_SYSTEM, entry, "it is not replaced");
    if (found == CBY_TYPE_NONE || found == CUBBY_TYPE_SYMLINK)
        return 0;
    if (found != CUBBY_TYPE_FILE || (flags & EDITING) == 0)
        return cby_entry_need_file(entry, found, error);
    return cby_edit_check(entry, status, (flags & CUBBY_WRITE_IN_PLACE) != 0, error);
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

/*
 * Makes the temporary again, for a volume that refuses chmod: there a file keeps the mode that it
 * was made with. Another group must not get the permissions of the original's.
 */
static int remake_with_mode(cubby_writer *writer, cubby_error **error)
{
    const struct cby_stat *old = &writer->original.status;
    mode_t mode = writer->mode != 0 ? writer->mode : old->mode;
    struct cby_stat made;

    if (cby_stat_fd(writer->temp.fd, &made) < 0)
        return cby_entry_fail_errno(error, &writer->entry, "cannot examine its temporary");
    if (writer->mode == 0 && old->type == CBY_TYPE_NONE)
        return 0;
    cby_tempfile_close(&writer->temp, &writer->entry);
    mode &= writer->mode != 0 || made.gid == old->gid ? 0777 : S_IRWXU;
    return cby_tempfile_create(&writer->temp, &writer->entry, mode, error);
}

/* A file that an edit creates gets its mode from open(2), which alone knows the umask. */
static bool is_born_with_mode(const cubby_writer *writer)
{
    return (writer->flags & EDITING) != 0 && writer->mode == 0 &&
           writer->original.status.type == CBY_TYPE_NONE;
}

/* The chmod undoes the umask: extended attributes cannot be set without write permission. */
static int make_temporary(cubby_writer *writer, cubby_error **error)
{
    bool is_final = is_born_with_mode(writer);
    int result = cby_tempfile_create(&writer->temp, &writer->entry, is_final ? 0666 : 0600, error);

    if (result < 0 || is_final || cby_chmod_fd(writer->temp.fd, 0600) == 0)
        return result;
    if (cby_is_declined(errno))
        return remake_with_mode(writer, error);
    return cby_entry_fail_errno(error, &writer->entry, "cannot set the mode");
}

static int open_files(cubby_writer *writer, cubby_error **error)
{
    writer->entry.parent = writer->entry.dir->fd;
    if (is_in_place(writer))
        return cby_edit_open(&writer->entry, &writer->original.fd, error);
    if (writer->original.status.type != CBY_TYPE_NONE &&
        cby_original_open(&writer->original, &writer->entry, error) < 0)
        return cby_error_result(error);
    return make_temporary(writer, error);
}

/* A rename on Windows sets the spelling, so saving readme.md would rename README.md. */
static const char *name_to_keep(const struct cby_entry *entry, const struct cby_stat *found,
                                char stored[static CBY_SPELLING_SIZE])
{
    bool differs = CBY_WINDOWS && found->type == CUBBY_TYPE_FILE &&
                   strchr(entry->name, '~') == NULL &&
                   cby_other_spelling(entry->parent, entry->name, stored) > 0;

    return differs ? stored : entry->name;
}

static int start(struct cby_lookup *lookup, uint64_t flags, uint32_t mode,
                 const struct cby_stat *found, cubby_writer **writer, cubby_error **error)
{
    char stored[CBY_SPELLING_SIZE];
    const char *name = name_to_keep(&lookup->entry, found, stored);
    size_t name_size = strlen(name) + 1;
    cubby_writer *made = calloc(1, sizeof(*made) + name_size);

    if (made == NULL)
        return cby_fail_memory(error);
    memcpy(made->name, name, name_size);
    made->entry.path = made->entry.name = made->name;
    made->temp.fd = made->original.fd = -1;
    made->flags = flags;
    made->mode = (mode_t)mode;
    if (found->type == CUBBY_TYPE_FILE)
        made->original.status = *found;
    else if (is_in_place(made))
        made->flags = (flags & ~CUBBY_WRITE_IN_PLACE) | CUBBY_WRITE_EDIT;

    int result = hold_parent(lookup, &made->entry.dir, error);

    if (made->entry.dir != NULL)
        result = open_files(made, error);
    if (result < 0 || made->entry.dir == NULL)
        cubby_writer_abort(&made);
    *writer = made;
    return result;
}

static int open_writer(cubby_dir *dir, const char *path, uint64_t flags, uint32_t mode,
                       cubby_writer **writer, cubby_error **error)
{
    struct cby_stat found = {0};
    struct cby_lookup lookup;

    if (cby_check_flags(flags, KNOWN_FLAGS, error) < 0 || cby_check_mode(mode, error) < 0)
        return cby_error_result(error);

    int result = find_destination(&lookup, dir, path, flags, &found, error);

    if (result == 0)
        result = check_destination(&lookup, flags, &found, error);
    if (result == 0 && mode != 0)
        result = cby_check_storable(&lookup.entry, CUBBY_TYPE_FILE, (mode_t)mode, error);
    if (result == 0)
        result = start(&lookup, flags, mode, &found, writer, error);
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

static int hold(cubby_writer *writer, const void *data, size_t size)
{
    if (size == 0)
        return 0;

    char *held = cby_array_grow(writer->held, &writer->held_capacity, writer->held_size + size, 1);

    if (held == NULL)
        return -1;
    memcpy(held + writer->held_size, data, size);
    writer->held = held;
    writer->held_size += size;
    return 0;
}

static int append(cubby_writer *writer, const void *data, size_t size, cubby_error **error)
{
    int result = check_intact(writer, error);

    if (result == 0 && size > 0)
        result = cby_require(error, data);
    if (result == 0 && (is_in_place(writer) ? hold(writer, data, size)
                                            : cby_write_all(writer->temp.fd, data, size)) < 0)
        result = cby_entry_fail_errno(error, &writer->entry, "cannot write the new content");
    writer->failed = -result;
    return result;
}

static int commit_in_place(cubby_writer *writer, cubby_error **error)
{
    const struct cby_entry *entry = &writer->entry;
    int fd = writer->original.fd;
    /* A mode that is narrower must hold before the content arrives, and set-id bits only after. */
    int result =
        writer->mode != 0 ? cby_metadata_set_mode(fd, writer->mode & 0777, entry, error) : 0;

    if (result == 0)
        result = cby_edit_overwrite(fd, writer->held, writer->held_size, entry, error);
    if (result == 0 && writer->mode > 0777)
        result = cby_metadata_set_mode(fd, writer->mode, entry, error);
    if (result == 0)
        result = cby_flush_file(fd, (writer->flags & CUBBY_WRITE_NO_SYNC) == 0, entry, error);
    return result;
}

/* This follows the content, because a write clears set-id bits. */
static int set_metadata(cubby_writer *writer, cubby_error **error)
{
    const struct cby_entry *entry = &writer->entry;
    int fd = writer->temp.fd, result = 0;

    if (writer->original.status.type != CBY_TYPE_NONE)
        result = cby_metadata_keep(&writer->original, fd, writer->mode, entry, error);
    else if (!is_born_with_mode(writer))
        result = cby_metadata_set_mode(fd, writer->mode != 0 ? writer->mode : 0600, entry, error);
    /* NFS and FUSE keep a file that is replaced while it is open, under a hidden name. */
    cby_close(&writer->original.fd);
    return result;
}

static int commit(cubby_writer *writer, cubby_error **error)
{
    const struct cby_entry *entry = &writer->entry;
    int result = check_intact(writer, error);

    if (result == 0 && is_in_place(writer))
        return commit_in_place(writer, error);
    if (result == 0)
        result = set_metadata(writer, error);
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
    cby_close(&(*writer)->original.fd);
    cubby_dir_close(&(*writer)->entry.dir);
    free((*writer)->held);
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
