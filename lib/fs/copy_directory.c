/* A directory is writable while a copy fills it, whatever the source's mode and the umask. */
#include "fs/copy_directory.h"

#include "fs/warn.h"
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "os/user.h"

/*
 * A read-only directory of the user's is taken for an earlier copy if its source is read-only too.
 * Any other was made so on purpose, and stays so.
 */
static int make_writable(struct cby_copy *copy, const struct cby_copy_pair *pair,
                         struct cby_tempfile *open)
{
    struct cby_stat status;

    if (((pair->source_status.mode | pair->destination_status.mode) & S_IWUSR) != 0)
        return 0;
    if (cby_stat_fd(open->fd, &status) < 0)
        return cby_entry_fail_errno(copy->error, &pair->destination, "cannot examine it");
    if (status.uid != cby_effective_uid())
        return 0;
    if (cby_chmod_fd(open->fd, status.mode | S_IRWXU) == 0)
        open->added = S_IRWXU & ~status.mode;
    else if (!cby_is_declined(errno))
        return cby_entry_fail_errno(copy->error, &pair->destination, "cannot make it writable");
    return 0;
}

int cby_copy_directory_open(struct cby_copy *copy, const struct cby_copy_pair *pair,
                            struct cby_copy_directory *directory)
{
    const struct cby_entry *entry = &pair->destination;
    struct cby_tempfile *open = &directory->open;
    mode_t mode = pair->source_status.mode & 01777;
    bool is_new = pair->destination_status.type == CBY_TYPE_NONE;

    *directory = (struct cby_copy_directory){{.fd = -1}, is_new, pair->source_status};
    copy->audited = entry->dir;
    if (is_new && !pair->in_tempdir)
        return cby_tempfile_mkdir(open, entry, mode, copy->error);
    if (is_new && cby_mkdir_fillable(entry->parent, entry->name, mode, &open->added) < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot make the directory");

    int result = cby_entry_open_directory(entry, O_RDONLY, &open->fd, copy->error);

    if (result == 0 && !is_new)
        result = make_writable(copy, pair, open);
    if (result < 0)
        cby_close(&open->fd);
    return result;
}

/* Removes the owner's permissions that were added for filling it. */
static int restrict_mode(struct cby_tempfile *open)
{
    struct cby_stat status;

    if (open->added != 0 && (cby_stat_fd(open->fd, &status) < 0 ||
                             cby_chmod_fd(open->fd, status.mode & ~open->added) < 0))
        return -1;
    open->added = 0;
    return 0;
}

int cby_copy_directory_finish(struct cby_copy *copy, struct cby_copy_directory *directory,
                              const struct cby_entry *entry)
{
    int result = restrict_mode(&directory->open);

    if (result < 0 && cby_is_declined(errno))
        result = cby_entry_warn_to(copy->reporter, copy->error, entry,
                                   "the volume refuses chmod, so it stays writable for its owner");
    else if (result < 0)
        result = cby_entry_fail_errno(copy->error, entry, "cannot set the mode");
    if (result < 0)
        return result;
    return cby_copy_stamp(copy, directory->open.fd, &directory->source, directory->is_new, entry);
}

void cby_copy_directory_close(struct cby_copy *copy, struct cby_copy_directory *directory,
                              const struct cby_entry *entry)
{
    struct cby_reporter lenient = *copy->reporter;
    cubby_error *ignored = NULL;

    lenient.strict = false;
    if (!directory->is_new && restrict_mode(&directory->open) < 0)
        (void)cby_entry_warn_to(&lenient, &ignored, entry,
                                "it was made writable for its owner, and is left so");
    cubby_error_free(&ignored);
    cby_tempfile_close(&directory->open, entry);
}
