/*
 * Temporary files and directories. A file has no name at all where the system allows, so that kill
 * -9 leaves nothing.
 */
#include "fs/tempfile.h"

#include "fs/copy_data.h"
#include "fs/flush.h"
#include "fs/metadata.h"
#include "fs/remove.h"
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/flock.h"
#include "os/nameless.h"
#include "os/owned.h"
#include "os/random.h"
#include "os/rename.h"

#define ATTEMPTS 16

/* A file system without locks is no failure: a cleaner cannot lock the file there either. */
static int lock(int fd)
{
    if (cby_flock_in(-1, fd, CBY_FLOCK_EXCLUSIVE) == 0)
        return 0;
    return errno == ENOLCK || errno == ENOTSUP || errno == ENOSYS ? 0 : -1;
}

/* Returns 1 if a cleaner found the new file before it was locked. */
static int lock_new(const struct cby_tempfile *temp)
{
    struct cby_stat status;

    if (lock(temp->fd) < 0)
        return errno == EWOULDBLOCK ? 1 : -1;
    if (cby_stat_fd(temp->fd, &status) < 0)
        return -1;
    return status.links == 0 ? 1 : 0;
}

static int create(struct cby_tempfile *temp, const struct cby_entry *destination, mode_t mode,
                  cubby_error **error)
{
    struct cby_entry entry = *destination;
    int flags = O_RDWR | O_CREAT | O_EXCL | O_NOFOLLOW;

    cby_temporary_name(temp->name);
    entry.name = temp->name;
    if (temp->is_directory && cby_mkdir_fillable(entry.parent, entry.name, mode, &temp->added) == 0)
        return cby_entry_open_directory(&entry, O_RDONLY, &temp->fd, error);
    if (!temp->is_directory)
        temp->fd = cby_open_at(entry.parent, entry.name, flags, mode);
    if (temp->fd >= 0)
        return 0;
    temp->name[0] = '\0';
    return cby_entry_fail_errno(error, destination, "cannot create a temporary beside it");
}

static int create_named(struct cby_tempfile *temp, const struct cby_entry *destination, mode_t mode,
                        cubby_error **error)
{
    for (int left = ATTEMPTS; left > 0; left--) {
        int result = create(temp, destination, mode, error);
        int locked = result == 0 ? lock_new(temp) : -1;

        if (locked == 0)
            return 0;
        cby_tempfile_close(temp, destination);
        if (locked < 0)
            return cby_entry_fail_errno(error, destination, "cannot lock its temporary");
    }
    return cby_entry_fail(error, EBUSY, CUBBY_REASON_SYSTEM, destination,
                          "another process keeps taking its temporary away");
}

int cby_tempfile_create(struct cby_tempfile *temp, const struct cby_entry *destination, mode_t mode,
                        cubby_error **error)
{
    *temp = (struct cby_tempfile){.fd = cby_open_nameless(destination->parent, 0, mode)};
    if (temp->fd >= 0)
        return 0;
    if (errno == ENOSYS)
        return create_named(temp, destination, mode, error);
    return cby_entry_fail_errno(error, destination, "cannot create a temporary beside it");
}

int cby_tempfile_mkdir(struct cby_tempfile *temp, const struct cby_entry *destination, mode_t mode,
                       cubby_error **error)
{
    *temp = (struct cby_tempfile){.fd = -1, .is_directory = true};
    return create_named(temp, destination, mode, error);
}

static int copy_content(int from, const struct cby_stat *status, int to)
{
    struct cby_copy_data data = cby_copy_data_begin(from, status, to);
    int result = 0;

    while (result == 0 && !data.done)
        result = cby_copy_data_step(&data);
    cby_copy_data_end(&data);
    return result < 0 || (cby_set_mtime_fd(to, status) < 0 && !cby_is_declined(errno)) ? -1 : 0;
}

/* Copies a nameless file that cannot be linked, as on an old kernel without /proc. */
static int rewrite_named(struct cby_tempfile *temp, const struct cby_entry *destination, bool sync,
                         cubby_error **error)
{
    struct cby_original nameless = {.fd = temp->fd};

    temp->fd = -1;

    int result = create_named(temp, destination, 0600, error);

    if (result == 0 && (cby_stat_fd(nameless.fd, &nameless.status) < 0 ||
                        copy_content(nameless.fd, &nameless.status, temp->fd) < 0))
        result = cby_entry_fail_errno(error, destination, "cannot write its temporary");
    if (result == 0)
        result = cby_metadata_keep(&nameless, temp->fd, nameless.status.mode, destination, error);
    cby_close(&nameless.fd);
    return result < 0 ? result : cby_flush_file(temp->fd, sync, destination, error);
}

/*
 * link(2) replaces nothing, so an existing file is replaced through a temporary name and a rename.
 */
static int link_temporary_name(struct cby_tempfile *temp, int parent)
{
    cby_temporary_name(temp->name);
    if (lock(temp->fd) == 0 && cby_link_nameless(temp->fd, parent, temp->name) == 0)
        return 0;
    temp->name[0] = '\0';
    return -1;
}

static int rename_into_place(struct cby_tempfile *temp, const struct cby_entry *to, bool replace)
{
    int result = replace ? cby_rename_at(to->parent, temp->name, to->parent, to->name)
                         : cby_rename_no_replace(to->parent, temp->name, to->parent, to->name);

    if (result == 0)
        temp->name[0] = '\0';
    return result;
}

int cby_tempfile_commit(struct cby_tempfile *temp, const struct cby_entry *destination,
                        uint64_t flags, cubby_error **error)
{
    bool replace = (flags & CUBBY_WRITE_NO_REPLACE) == 0, sync = (flags & CUBBY_WRITE_NO_SYNC) == 0;
    int result = temp->is_directory ? 0 : cby_flush_file(temp->fd, sync, destination, error);

    if (result == 0 && temp->name[0] == '\0') {
        if (cby_link_nameless(temp->fd, destination->parent, destination->name) == 0)
            return 0;
        /* EEXIST comes before ENOSYS, so the second link may still turn out to be unsupported. */
        if (errno != EEXIST || !replace || link_temporary_name(temp, destination->parent) < 0)
            result = errno == ENOSYS
                         ? rewrite_named(temp, destination, sync, error)
                         : cby_entry_fail_errno(error, destination, "cannot put it in place");
    }
    if (result == 0 && rename_into_place(temp, destination, replace) < 0)
        result = cby_entry_fail_errno(error, destination, "cannot put it in place");
    return result;
}

static void discard(const struct cby_tempfile *temp, const struct cby_entry *destination)
{
    struct cby_entry entry = *destination;
    cubby_error *failure = NULL, *ignored = NULL;
    struct cby_reporter lenient = entry.dir->reporter;

    entry.name = temp->name;
    /* Try a plain removal first. It needs no descriptor, and we may have run out of them. */
    if ((temp->is_directory ? cby_rmdir_at : cby_unlink_at)(entry.parent, entry.name) == 0 ||
        errno == ENOENT)
        return;
    lenient.strict = false;
    if (cby_remove_entry(&entry, &failure) < 0)
        (void)cby_warn(&lenient, &ignored, CUBBY_REASON_SYSTEM, cubby_error_path(failure),
                       "the temporary '%s' could not be removed, and is left behind", temp->name);
    cubby_error_free(&failure);
    cubby_error_free(&ignored);
}

void cby_tempfile_close(struct cby_tempfile *temp, const struct cby_entry *destination)
{
    int saved = errno;

    if (temp->name[0] != '\0')
        discard(temp, destination);
    temp->name[0] = '\0';
    cby_close(&temp->fd);
    errno = saved;
}
