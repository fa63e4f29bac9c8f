/* Copies one regular file. */
#include "fs/copy.h"

#include "fs/copy_data.h"
#include "fs/tempfile.h"
#include "os/fd.h"

#include <fcntl.h>
#include <unistd.h>

static int check_room(struct cby_copy *copy, const struct cby_entry *source, uint64_t more)
{
    uint64_t limit = copy->options->limits[CUBBY_LIMIT_BYTES];

    if (more <= limit - copy->bytes)
        return 0;
    copy->blamed = source->dir;
    return cby_entry_fail(copy->error, EFBIG, CUBBY_REASON_LIMIT, source,
                          "the copy would pass its limit of %llu bytes", (unsigned long long)limit);
}

static int pour(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                const struct stat *status, int to)
{
    struct cby_transfer transfer = cby_transfer_begin(from, status, to);
    int result = 0;

    while (result == 0 && !transfer.done) {
        off_t before = transfer.offset;

        if (cby_transfer_step(&transfer) < 0)
            result = cby_entry_fail_errno(copy->error, &pair->destination, "cannot copy '%s' to it",
                                          pair->source.path);
        if (result == 0)
            result = check_room(copy, &pair->source, (uint64_t)(transfer.offset - before));
        if (result == 0) {
            copy->bytes += (uint64_t)(transfer.offset - before);
            result = cby_copy_progress(copy, &pair->source);
        }
    }
    cby_transfer_end(&transfer);
    return result;
}

/* Within a directory's draft a file needs none of its own: they all appear together. */
static int write_hidden(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                        const struct stat *status)
{
    const struct cby_entry *entry = &pair->destination;
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC;
    int fd = CBY_RETRY(openat(entry->parent, entry->name, flags, status->st_mode & 0777));

    if (fd < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot create the file");

    int result = pour(copy, pair, from, status, fd);

    if (result == 0 && copy->sync)
        result = cby_settle(fd, true, entry, copy->error);
    if (close(fd) < 0 && errno != EINTR)
        result = cby_entry_fail_errno(copy->error, entry, "cannot store the new content");
    return result;
}

static int write_atomically(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                            const struct stat *status, bool is_top)
{
    const struct cby_entry *entry = &pair->destination;
    uint64_t flags =
        (copy->replace ? 0 : CUBBY_WRITE_NO_REPLACE) | (copy->sync ? 0 : CUBBY_WRITE_NO_SYNC);
    struct cby_draft draft;
    int result = cby_draft_file(&draft, entry, status->st_mode & 0777, copy->error);

    if (result == 0)
        result = pour(copy, pair, from, status, draft.fd);
    if (result == 0)
        result = cby_draft_publish(&draft, entry, flags, copy->error);
    if (result == 0 && is_top && copy->sync)
        result = cby_sync_directory(entry->parent, draft.fd, entry, copy->error);
    cby_draft_close(&draft, entry);
    return result;
}

int cby_copy_file(struct cby_copy *copy, const struct cby_copy_pair *pair, bool is_top)
{
    struct cby_status status;
    int fd;

    copy->blamed = pair->source.dir;

    int result = cby_entry_open_file(&pair->source, O_RDONLY, 0, true, &fd, &status, copy->error);

    if (result == 0)
        result = check_room(copy, &pair->source, (uint64_t)status.stat.st_size);
    if (result == 0)
        result = pair->hidden ? write_hidden(copy, pair, fd, &status.stat)
                              : write_atomically(copy, pair, fd, &status.stat, is_top);
    cby_close(&fd);
    return result;
}
