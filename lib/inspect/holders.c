/* Sorts the writers of all locks' FIFOs, so that each lock's are found by a binary search. */
#include "inspect/holders.h"

#include "base/layout.h"

#include <stdlib.h>

static int compare_fifos(const struct cby_fifo_writer *a, const struct cby_fifo_writer *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static int compare(const void *left, const void *right)
{
    const struct cby_fifo_writer *a = left, *b = right;
    int order = compare_fifos(a, b);

    return order != 0 ? order : (a->pid > b->pid) - (a->pid < b->pid);
}

static int scan(struct cby_fifo_writers *writers)
{
    static const char *const fifos[] = {CBY_HELD, CBY_SHARED, NULL};

    if (cby_fifo_writers_scan(writers, fifos) < 0)
        return -1;
    if (writers->count > 0)
        qsort(writers->items, writers->count, sizeof(*writers->items), compare);
    return 0;
}

static size_t first_not_below(const struct cby_fifo_writers *writers,
                              const struct cby_fifo_writer *key)
{
    size_t low = 0, high = writers->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_fifos(&writers->items[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int cby_holders_of(struct cby_holders *holders, const struct cby_stat *fifo, int64_t **pids,
                   size_t *count)
{
    const struct cby_fifo_writers *writers = &holders->writers;
    const struct cby_fifo_writer key = {fifo->device, fifo->inode, 0};

    *pids = NULL;
    *count = 0;
    if (!holders->is_scanned && scan(&holders->writers) < 0)
        return -1;
    holders->is_scanned = true;

    size_t first = first_not_below(writers, &key), end = first;

    while (end < writers->count && compare_fifos(&writers->items[end], &key) == 0)
        end++;
    if (end == first)
        return 0;
    *pids = calloc(end - first, sizeof(**pids));
    if (*pids == NULL)
        return -1;
    for (size_t i = first; i < end; i++) {
        if (*count == 0 || (*pids)[*count - 1] != writers->items[i].pid)
            (*pids)[(*count)++] = writers->items[i].pid;
    }
    return 0;
}

void cby_holders_free(struct cby_holders *holders)
{
    free(holders->writers.items);
    *holders = (struct cby_holders){0};
}
