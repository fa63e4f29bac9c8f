/* Saves a file as a careful editor does. */
#include "fs/edit.h"

#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"
#include "resolve/deny.h"

/* The last name may be a mount, which cby_entry_probe would refuse. */
static int find(struct cby_lookup *lookup, cubby_dir *dir, const char *path, enum cby_follow follow,
                struct cby_stat *status, cubby_error **error)
{
    const struct cby_entry *entry = &lookup->entry;
    int result = cby_lookup_open(lookup, dir, path, follow, error);

    if (result < 0 || cby_stat_with_mount(entry->parent, entry->name, status) == 0)
        return result;
    *status = (struct cby_stat){0};
    return errno == ENOENT ? 0 : cby_entry_fail_errno(error, entry, "cannot look it up");
}

int cby_edit_lookup(struct cby_lookup *lookup, cubby_dir *dir, const char *path, bool follow,
                    struct cby_stat *status, cubby_error **error)
{
    const struct cby_entry *entry = &lookup->entry;
    int result = find(lookup, dir, path, CBY_FOLLOW_PARENTS, status, error);

    if (result == 0 && follow && status->type == CUBBY_TYPE_SYMLINK) {
        cby_lookup_close(lookup);
        result = find(lookup, dir, path, CBY_FOLLOW_ALL, status, error);
        if (result == 0 && status->type == CUBBY_TYPE_SYMLINK)
            result = cby_entry_fail(error, ELOOP, CUBBY_REASON_SYMLINK, entry,
                                    "is a symlink, which an edit does not replace; "
                                    "--follow-symlinks writes through it");
    }
    return result < 0 ? result
                      : cby_deny_check_replace(entry->dir, entry->path, CBY_TYPE_NONE, error);
}

static int check_renameable(const struct cby_entry *entry, const struct cby_stat *status,
                            cubby_error **error)
{
    struct cby_stat parent;

    if (cby_stat_with_mount(entry->parent, "", &parent) < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine its directory");
    if (!cby_same_mount(&parent, status))
        return cby_entry_fail(error, EXDEV, CUBBY_REASON_MOUNT, entry,
                              "is mounted here, so it cannot be replaced; "
                              "--in-place writes it without the atomic rename");
    if (status->links > 1)
        return cby_entry_fail(error, EMLINK, CUBBY_REASON_HARDLINK, entry,
                              "has %llu hard links, which replacing it would part; "
                              "--in-place writes them all, wherever they lie",
                              (unsigned long long)status->links);
    return 0;
}

/* Root may write any file, but one that nobody has write permission for is meant to stay. */
int cby_edit_check(const struct cby_entry *entry, const struct cby_stat *status, bool in_place,
                   cubby_error **error)
{
    if ((status->mode & 0222) == 0)
        return cby_entry_fail(error, EACCES, CUBBY_REASON_SYSTEM, entry, "the file is read-only");
    if (cby_access_for_writing(entry->parent, entry->name) < 0 && errno != ENOENT)
        return cby_entry_fail_errno(error, entry, "%s",
                                    CBY_WINDOWS && errno == EBUSY ? "another program has it open"
                                                                  : "the file is read-only");
    return in_place ? 0 : check_renameable(entry, status, error);
}

int cby_edit_open(const struct cby_entry *entry, int *fd, cubby_error **error)
{
    cubby_dir lenient = {.fd = -1, .label = entry->dir->label, .flags = CUBBY_OPTION_CROSS_MOUNTS};
    struct cby_entry last = {&lenient, entry->path, entry->parent, entry->name};
    struct cby_stat status;

    return cby_entry_open_file(&last, O_WRONLY, 0, false, fd, &status, error);
}

/* The file grows first, so that a full disk is met while the old content is still whole. */
static int grow(int fd, const char *data, size_t size, off_t old_size,
                const struct cby_entry *entry, cubby_error **error)
{
    if ((off_t)size <= old_size ||
        cby_write_all_at(fd, data + old_size, size - (size_t)old_size, old_size) == 0)
        return 0;

    int code = errno;

    return cby_entry_fail(error, code, CUBBY_REASON_SYSTEM, entry, "cannot write it in place; %s",
                          cby_truncate(fd, old_size) == 0 ? "it has its old content"
                                                          : "it may be partly written");
}

int cby_edit_overwrite(int fd, const char *data, size_t size, const struct cby_entry *entry,
                       cubby_error **error)
{
    struct cby_stat status;

    if (cby_stat_fd(fd, &status) < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine the file");
    /* For a writer who may not change the mode, the kernel clears the set-id bits. */
    if ((status.mode & (S_ISUID | S_ISGID)) != 0 && cby_chmod_fd(fd, status.mode & 0777) < 0 &&
        !cby_is_declined(errno))
        return cby_entry_fail_errno(error, entry, "cannot clear its set-id bits");
    if (grow(fd, data, size, status.size, entry, error) < 0)
        return cby_error_result(error);
    if (cby_write_all_at(fd, data, (off_t)size < status.size ? size : (size_t)status.size, 0) < 0 ||
        cby_truncate(fd, (off_t)size) < 0)
        return cby_entry_fail_errno(error, entry,
                                    "cannot write it in place; it may be partly written");
    return 0;
}
