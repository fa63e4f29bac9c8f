/*
 * Keeps a replaced file's metadata. The group comes first, since the ACL and the mode depend on it,
 * and the owner last, since a file that was given away can no longer be changed.
 */
#include "fs/metadata.h"

#include "fs/warn.h"
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

struct transfer {
    int from, to;
    struct cby_stat old, made;
    mode_t mode;
    bool mode_is_given;
    const struct cby_entry *entry;
    cubby_error **error;
};

#define warn_lost(transfer, ...) cby_entry_warn((transfer)->error, (transfer)->entry, __VA_ARGS__)

int cby_original_open(struct cby_original *original, const struct cby_entry *entry,
                      cubby_error **error)
{
    int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    struct cby_stat status;

    original->fd = cby_open_at(entry->parent, entry->name, flags, 0);
    if (original->fd < 0 && (errno == EACCES || errno == EPERM || errno == EWOULDBLOCK))
        original->fd = cby_pin(entry->parent, entry->name);
    if (original->fd < 0 && errno == ENOSYS)
        return 0;
    if (original->fd < 0 && errno != ENOENT && errno != ELOOP && errno != ENXIO)
        return cby_entry_fail_errno(error, entry, "cannot open the file that is to be replaced");
    if (original->fd >= 0 && cby_stat_fd(original->fd, &status) < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine the file that is to be replaced");
    /* The file has just gone, so there is nothing to keep. */
    if (original->fd < 0 || status.type != CUBBY_TYPE_FILE) {
        cby_close(&original->fd);
        original->status = (struct cby_stat){0};
    }
    return 0;
}

static int keep_group(struct transfer *transfer)
{
    gid_t group = transfer->old.gid;

    if (transfer->made.gid == group || cby_chown_fd(transfer->to, (uid_t)-1, group) == 0) {
        transfer->made.gid = group;
        return 0;
    }
    if (!cby_is_declined(errno))
        return cby_entry_fail_errno(transfer->error, transfer->entry, "cannot keep its group");
    return warn_lost(transfer, "its group, %lu, cannot be kept%s", (unsigned long)group,
                     transfer->mode_is_given ? "" : ", and the new group gets no more than others");
}

static int keep_owner(struct transfer *transfer)
{
    uid_t owner = transfer->old.uid;

    if (transfer->made.uid == owner || cby_chown_fd(transfer->to, owner, (gid_t)-1) == 0)
        return 0;
    if (!cby_is_declined(errno))
        return cby_entry_fail_errno(transfer->error, transfer->entry, "cannot keep its owner");
    return warn_lost(transfer, "its owner, %lu, cannot be kept", (unsigned long)owner);
}

/* Reads one attribute, or the list of them if name is NULL. *value is the caller's to free. */
static ssize_t fetch(int fd, const char *name, char **value)
{
    ssize_t size = name != NULL ? cby_xattr_get(fd, name, NULL, 0) : cby_xattr_list(fd, NULL, 0);

    *value = NULL;
    if (size <= 0)
        return size;
    *value = malloc((size_t)size);
    if (*value == NULL)
        return -1;
    return name != NULL ? cby_xattr_get(fd, name, *value, (size_t)size)
                        : cby_xattr_list(fd, *value, (size_t)size);
}

/* A security label may not be set even to the value that the new file was born with. */
static bool has_already(int fd, const char *name, const char *value, ssize_t size)
{
    int saved = errno;
    char *own;
    bool same = fetch(fd, name, &own) == size && (size == 0 || !memcmp(own, value, (size_t)size));

    free(own);
    errno = saved;
    return same;
}

static bool is_out_of_reach(int code)
{
    return cby_is_declined(code) || code == EACCES;
}

static int keep_xattr(struct transfer *transfer, const char *name)
{
    char *value;
    ssize_t size = fetch(transfer->from, name, &value);
    int result = 0;

    if (size < 0 || (cby_xattr_set(transfer->to, name, value, (size_t)size) < 0 &&
                     !has_already(transfer->to, name, value, size)))
        result = is_out_of_reach(errno)
                     ? warn_lost(transfer, "its extended attribute '%s' cannot be kept", name)
                     : cby_entry_fail_errno(transfer->error, transfer->entry,
                                            "cannot keep its extended attribute '%s'", name);
    free(value);
    return result;
}

static int keep_xattrs(struct transfer *transfer)
{
    char *names = NULL;
    ssize_t size = transfer->from >= 0 ? fetch(transfer->from, NULL, &names) : cby_unsupported();
    int result = 0;

    if (size < 0 && errno != ENOTSUP)
        result =
            is_out_of_reach(errno)
                ? warn_lost(transfer, "its extended attributes cannot be read, so any are lost")
                : cby_entry_fail_errno(transfer->error, transfer->entry,
                                       "cannot list its extended attributes");
    for (ssize_t at = 0; result == 0 && at < size; at += (ssize_t)strlen(names + at) + 1) {
        if (cby_xattr_is_plain(names + at))
            result = keep_xattr(transfer, names + at);
    }
    free(names);
    return result;
}

/* Members of either group, and others, get only what both the old group and others had. */
static mode_t without_group(mode_t mode)
{
    mode_t shared = mode >> 3 & mode & 07;

    return (mode & S_IRWXU) | shared << 3 | shared;
}

/* An ACL can shut out a user whom the mode lets in, so without it only the owner is safe. */
static int keep_acl(struct transfer *transfer)
{
    bool same_group = transfer->made.gid == transfer->old.gid;
    mode_t mode = transfer->mode;
    int has_mask = cby_acl_clear(transfer->to);

    if (has_mask == 0)
        has_mask = transfer->from >= 0
                       ? cby_acl_copy(transfer->from, transfer->to, same_group, &mode)
                       : cby_unsupported();
    if (has_mask < 0 && !cby_is_declined(errno))
        return cby_entry_fail_errno(transfer->error, transfer->entry, "cannot keep its ACL");
    if (has_mask == 0 && !same_group)
        mode = without_group(mode);
    if (!transfer->mode_is_given)
        transfer->mode = has_mask < 0 ? mode & S_IRWXU : mode;
    if (has_mask >= 0)
        return 0;
    return warn_lost(transfer, "its ACL cannot be kept%s",
                     transfer->mode_is_given ? "" : ", so only its owner has access");
}

/* On a volume that refuses chmod, the file may have no permission for others beyond most. */
static int set_mode(int fd, mode_t mode, mode_t most, const struct cby_entry *entry,
                    cubby_error **error)
{
    struct cby_stat status;
    int code = cby_chmod_fd(fd, mode) == 0 ? 0 : errno;

    if (code == 0)
        return 0;
    if (!cby_is_declined(code))
        return cby_entry_fail(error, code, CUBBY_REASON_SYSTEM, entry, "cannot set the mode");
    if (cby_stat_fd(fd, &status) < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine the new file");
    if ((status.mode & 077 & ~most) != 0)
        return cby_entry_fail(error, code, CUBBY_REASON_SYSTEM, entry,
                              "the volume refuses chmod, and the mode %04o would widen access; "
                              "--in-place keeps the file's own",
                              (unsigned)status.mode);
    if (status.mode == mode)
        return 0;
    return cby_entry_warn(error, entry,
                          "the volume refuses chmod, so the mode is %04o and not %04o",
                          (unsigned)status.mode, (unsigned)mode);
}

int cby_metadata_set_mode(int fd, mode_t mode, const struct cby_entry *entry, cubby_error **error)
{
    return set_mode(fd, mode, 0777, entry, error);
}

/* A chmod to the mode that a file has already can still rewrite an NFSv4 ACL. */
static int keep_mode(struct transfer *transfer)
{
    mode_t mode = transfer->mode & 0777;
    mode_t most = transfer->mode_is_given ? mode | transfer->old.mode : mode;

    if (cby_stat_fd(transfer->to, &transfer->made) < 0)
        return cby_entry_fail_errno(transfer->error, transfer->entry,
                                    "cannot examine the new file");
    if (transfer->made.mode == mode)
        return 0;
    return set_mode(transfer->to, mode, most, transfer->entry, transfer->error);
}

int cby_metadata_keep(const struct cby_original *original, int fd, mode_t mode,
                      const struct cby_entry *entry, cubby_error **error)
{
    struct transfer transfer = {.from = original->fd,
                                .to = fd,
                                .old = original->status,
                                .mode_is_given = mode != 0,
                                .entry = entry,
                                .error = error};

    if ((original->fd >= 0 && cby_stat_fd(original->fd, &transfer.old) < 0) ||
        cby_stat_fd(fd, &transfer.made) < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine the old file and the new");
    transfer.mode = mode != 0 ? mode : transfer.old.mode & 0777;

    int result = keep_group(&transfer);

    if (result == 0)
        result = keep_xattrs(&transfer);
    if (result == 0)
        result = keep_acl(&transfer);
    if (result == 0)
        result = keep_mode(&transfer);
    if (result == 0)
        result = keep_owner(&transfer);
    /* A change of owner clears set-id bits, so those that were asked for come after it. */
    return result < 0 || mode <= 0777 ? result : cby_metadata_set_mode(fd, mode, entry, error);
}
