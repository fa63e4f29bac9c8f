/* Copies bytes in constant memory, within the kernel where it can, and keeps holes as holes. */
#include "fs/copy_data.h"

#include "os/content.h"
#include "os/fd.h"
#include "os/file.h"

#include <stdlib.h>

#define KERNEL_PIECE ((size_t)16 << 20)
#define BUFFER_SIZE ((size_t)128 << 10)

struct cby_copy_data cby_copy_data_begin(int from, const struct cby_stat *status, int to)
{
    /* Files in /proc claim to be empty, and yield only to read(2). */
    bool sized = status->size > 0;
    bool sparse = status->blocks < status->size / 512;

    return (struct cby_copy_data){.from = from,
                                  .to = to,
                                  .size = sized ? status->size : -1,
                                  .data_end = sparse ? 0 : status->size,
                                  .by_kernel = sized};
}

static off_t within(const struct cby_copy_data *data, off_t offset)
{
    return offset < data->size ? offset : data->size;
}

static int end_in_hole(struct cby_copy_data *data)
{
    off_t end = cby_find_end(data->from);

    if (end < 0)
        return -1;
    data->done = true;
    if (end > data->offset)
        data->offset = within(data, end);
    return cby_truncate(data->to, data->offset);
}

static int skip_hole(struct cby_copy_data *data)
{
    off_t start, end;
    int found = cby_find_data(data->from, data->offset, &start, &end);

    data->data_end = data->size;
    if (found < 0 ? errno == ENXIO : start >= data->size)
        return end_in_hole(data);
    if (found < 0)
        return errno == ENOSYS ? 0 : -1;
    data->offset = start;
    data->data_end = within(data, end);
    return 0;
}

static ssize_t move_through_buffer(struct cby_copy_data *data, size_t size)
{
    if (data->buffer == NULL)
        data->buffer = malloc(BUFFER_SIZE);
    if (data->buffer == NULL)
        return -1;

    ssize_t got = cby_read_at(data->from, data->buffer, size < BUFFER_SIZE ? size : BUFFER_SIZE,
                              data->offset);

    if (got > 0 && cby_write_all_at(data->to, data->buffer, (size_t)got, data->offset) < 0)
        return -1;
    return got;
}

static ssize_t move(struct cby_copy_data *data, size_t size)
{
    if (data->by_kernel) {
        ssize_t moved = cby_copy_range(data->from, data->to, data->offset, size);

        /* Some file systems answer 0 for "cannot", so only read(2) may announce the end. */
        if (moved > 0 || (moved < 0 && errno != ENOSYS))
            return moved;
        data->by_kernel = false;
    }
    return move_through_buffer(data, size);
}

int cby_copy_data_step(struct cby_copy_data *data)
{
    off_t left = data->size < 0 ? (off_t)BUFFER_SIZE : data->data_end - data->offset;

    if (left <= 0)
        return skip_hole(data);

    ssize_t moved = move(data, left < (off_t)KERNEL_PIECE ? (size_t)left : KERNEL_PIECE);

    if (moved < 0)
        return -1;
    data->offset += moved;
    data->done = moved == 0 || data->offset == data->size;
    return 0;
}

void cby_copy_data_end(struct cby_copy_data *data)
{
    int saved = errno;

    free(data->buffer);
    data->buffer = NULL;
    errno = saved;
}
