/* Which processes have a FIFO open for writing. Only Linux tells, and only of the user's own. */
#ifndef CBY_OS_FIFO_WRITERS_H
#define CBY_OS_FIFO_WRITERS_H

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

/* Adds the writers of each FIFO whose last name is in the NULL-terminated list, in no order. */
int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names);

#endif
