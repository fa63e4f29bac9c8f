/* Which processes have a FIFO open for writing. Only the user's own processes are seen. */
#ifndef CBY_OS_FIFO_WRITERS_H
#define CBY_OS_FIFO_WRITERS_H

#include "base/array.h"
#include "os/system.h"

#include <stddef.h>
#include <stdint.h>

struct cby_fifo_writer {
    uint64_t device, inode;
    int64_t pid;
};

/* All zero is empty. items is the caller's to free. */
struct cby_fifo_writers {
    struct cby_fifo_writer *items;
    size_t count, capacity;
};

static inline int cby_fifo_writers_add(struct cby_fifo_writers *writers, uint64_t device,
                                       uint64_t inode, int64_t pid)
{
    struct cby_fifo_writer *items =
        cby_array_grow(writers->items, &writers->capacity, writers->count + 1, sizeof(*items));

    if (items == NULL)
        return -1;
    writers->items = items;
    items[writers->count++] = (struct cby_fifo_writer){device, inode, pid};
    return 0;
}

/* For the scans: 0 if errno means that a process has ended or is another user's, else -1. */
static inline int cby_ignore_if_hidden(void)
{
    return errno == ENOENT || errno == ESRCH || errno == EACCES || errno == EPERM ? 0 : -1;
}

/*
 * Adds the writers of each FIFO whose last name is in the NULL-terminated list, in no order. It may
 * add those of other FIFOs too.
 */
int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names);

#endif
