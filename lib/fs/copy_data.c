/* Copies bytes in constant memory, within the kernel where it can, and keeps holes as holes. */
#include "fs/copy_data.h"

#include "os/fd.h"
#include "os/file.h"

#include <stdlib.h>
#include <unistd.h>

#define KERNEL_PIECE ((size_t)16 << 20)
#define BUFFER_SIZE ((size_t)128 << 10)

struct cby_transfer cby_transfer_begin(int from, const struct stat *status, int to)
{
    /* Files in /proc claim to be empty, and yield only to read(2). */
    bool sized = status->st_size > 0;
    bool sparse = status->st_blocks < status->st_size / 512;

    return (struct cby_transfer){.from = from,
                                 .to = to,
                                 .size = sized ? status->st_size : -1,
                                 .data_end = sparse ? 0 : status->st_size,
                                 .by_kernel = sized};
}

static off_t within(const struct cby_transfer *transfer, off_t offset)
{
    return offset < transfer->size ? offset : transfer->size;
}

#ifdef SEEK_DATA
static int end_in_hole(struct cby_transfer *transfer)
{
    off_t end = CBY_RETRY(lseek(transfer->from, 0, SEEK_END));

    if (end < 0)
        return -1;
    transfer->done = true;
    if (end > transfer->offset)
        transfer->offset = within(transfer, end);
    return CBY_RETRY(ftruncate(transfer->to, transfer->offset));
}
#endif

static int skip_hole(struct cby_transfer *transfer)
{
    transfer->data_end = transfer->size;
#ifdef SEEK_DATA
    off_t start = CBY_RETRY(lseek(transfer->from, transfer->offset, SEEK_DATA));
    off_t end = start < 0 ? -1 : CBY_RETRY(lseek(transfer->from, start, SEEK_HOLE));

    if (end < 0 ? errno == ENXIO : start >= transfer->size)
        return end_in_hole(transfer);
    if (end < 0)
        return errno == EINVAL || errno == ENOTSUP || errno == ENOTTY ? 0 : -1;
    transfer->offset = start;
    transfer->data_end = within(transfer, end);
#endif
    return 0;
}

static ssize_t move_by_hand(struct cby_transfer *transfer, size_t size)
{
    if (transfer->buffer == NULL)
        transfer->buffer = malloc(BUFFER_SIZE);
    if (transfer->buffer == NULL)
        return -1;

    ssize_t got = CBY_RETRY(pread(transfer->from, transfer->buffer,
                                  size < BUFFER_SIZE ? size : BUFFER_SIZE, transfer->offset));

    if (got > 0 && (CBY_RETRY(lseek(transfer->to, transfer->offset, SEEK_SET)) < 0 ||
                    cby_write_all(transfer->to, transfer->buffer, (size_t)got) < 0))
        return -1;
    return got;
}

static ssize_t move(struct cby_transfer *transfer, size_t size)
{
    if (transfer->by_kernel) {
        ssize_t moved = cby_copy_range(transfer->from, transfer->to, transfer->offset, size);

        /* Some file systems answer 0 for "cannot", so only read(2) may announce the end. */
        if (moved > 0 || (moved < 0 && errno != ENOSYS))
            return moved;
        transfer->by_kernel = false;
    }
    return move_by_hand(transfer, size);
}

int cby_transfer_step(struct cby_transfer *transfer)
{
    off_t left = transfer->size < 0 ? (off_t)BUFFER_SIZE : transfer->data_end - transfer->offset;

    if (left <= 0)
        return skip_hole(transfer);

    ssize_t moved = move(transfer, left < (off_t)KERNEL_PIECE ? (size_t)left : KERNEL_PIECE);

    if (moved < 0)
        return -1;
    transfer->offset += moved;
    transfer->done = moved == 0 || transfer->offset == transfer->size;
    return 0;
}

void cby_transfer_end(struct cby_transfer *transfer)
{
    int saved = errno;

    free(transfer->buffer);
    transfer->buffer = NULL;
    errno = saved;
}
