/* Copies one regular file. */
#include "fs/copy_file.h"

#include "fs/copy_data.h"
#include "fs/flush.h"
#include "fs/tempfile.h"
#include "fs/warn.h"
#include "os/attributes.h"
#include "os/fd.h"
#include "os/file.h"

/* The stream by which Windows knows a download, and a size that none reaches. */
#define DOWNLOAD_MARK ":Zone.Identifier"
#define DOWNLOAD_MARK_SIZE 16384

static int check_room(struct cby_copy *copy, const struct cby_entry *source, uint64_t more)
{
    uint64_t limit = copy->options->limits[CUBBY_LIMIT_BYTES];

    if (more <= limit - copy->bytes)
        return 0;
    copy->audited = source->dir;
    return cby_entry_fail(copy->error, EFBIG, CUBBY_REASON_LIMIT, source,
                          "the copy would pass its limit of %llu bytes; --max-bytes raises it",
                          (unsigned long long)limit);
}

/* Without the mark, Windows would trust the copy more than its source. */
static int keep_download_mark(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                              int to)
{
    char mark[DOWNLOAD_MARK_SIZE];
    ssize_t size = cby_xattr_get(from, DOWNLOAD_MARK, mark, sizeof(mark));

    /* A volume without streams takes the name for a bad one. */
    if (size < 0 ? errno == ENOENT || errno == EINVAL || errno == ENOTDIR
                 : cby_xattr_set(to, DOWNLOAD_MARK, mark, (size_t)size) == 0)
        return 0;
    return cby_entry_warn_to(copy->reporter, copy->error, &pair->destination,
                             "its source's mark as a download (Zone.Identifier) cannot be kept");
}

static int copy_content(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                        const struct cby_stat *status, int to)
{
    struct cby_copy_data data = cby_copy_data_begin(from, status, to);
    int result = 0;

    while (result == 0 && !data.done) {
        off_t before = data.offset;

        if (cby_copy_data_step(&data) < 0)
            result = cby_entry_fail_errno(copy->error, &pair->destination, "cannot copy '%s' to it",
                                          pair->source.path);
        if (result == 0)
            result = check_room(copy, &pair->source, (uint64_t)(data.offset - before));
        if (result == 0) {
            copy->bytes += (uint64_t)(data.offset - before);
            result = cby_copy_progress(copy, &pair->source);
        }
    }
    cby_copy_data_end(&data);
    if (CBY_WINDOWS && result == 0)
        result = keep_download_mark(copy, pair, from, to);
    return result < 0 ? result : cby_copy_stamp(copy, to, status, true, &pair->destination);
}

/* Inside a temporary directory, a file needs no temporary name: all of them appear together. */
static int write_in_tempdir(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                            const struct cby_stat *status)
{
    const struct cby_entry *entry = &pair->destination;
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW;
    int fd = cby_open_at(entry->parent, entry->name, flags, status->mode & 0777);

    if (fd < 0)
        return cby_entry_fail_errno(copy->error, entry, "cannot create the file");

    int result = copy_content(copy, pair, from, status, fd);

    if (result == 0 && copy->sync && !pair->is_synced_later)
        result = cby_flush_file(fd, true, entry, copy->error);
    if (cby_close_written(fd) < 0)
        result = cby_entry_fail_errno(copy->error, entry, "cannot store the new content");
    return result;
}

static int write_atomically(struct cby_copy *copy, const struct cby_copy_pair *pair, int from,
                            const struct cby_stat *status)
{
    const struct cby_entry *entry = &pair->destination;
    uint64_t flags =
        (copy->replace ? 0 : CUBBY_WRITE_NO_REPLACE) | (copy->sync ? 0 : CUBBY_WRITE_NO_SYNC);
    struct cby_tempfile temp;
    int result = cby_tempfile_create(&temp, entry, status->mode & 0777, copy->error);

    if (result == 0)
        result = copy_content(copy, pair, from, status, temp.fd);
    if (result == 0)
        result = cby_tempfile_commit(&temp, entry, flags, copy->error);
    if (result == 0 && pair->is_top && copy->sync)
        result = cby_sync_directory(entry->parent, temp.fd, entry, copy->error);
    cby_tempfile_close(&temp, entry);
    return result;
}

int cby_copy_file(struct cby_copy *copy, const struct cby_copy_pair *pair)
{
    struct cby_stat status;
    int fd;

    copy->audited = pair->source.dir;

    int result = cby_entry_open_file(&pair->source, O_RDONLY, 0, !copy->allow_hardlinks, &fd,
                                     &status, copy->error);

    result = cby_copy_advise(copy, pair, result);
    if (result == 0)
        result = check_room(copy, &pair->source, (uint64_t)status.size);
    if (result == 0)
        result = pair->in_tempdir ? write_in_tempdir(copy, pair, fd, &status)
                                  : write_atomically(copy, pair, fd, &status);
    cby_close(&fd);
    return result;
}
