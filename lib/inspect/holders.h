/* The processes that hold a lock: those that have its FIFO open for writing. */
#ifndef CBY_INSPECT_HOLDERS_H
#define CBY_INSPECT_HOLDERS_H

#include "os/fifo_writers.h"
#include "os/stat.h"

/* All zero to begin with. The processes are scanned once, at the first question. */
struct cby_holders {
    struct cby_fifo_writers writers;
    bool is_scanned;
};

/*
 * Gives a malloc'ed list in ascending order, or NULL if there is none. -1, with errno, on failure.
 */
int cby_holders_of(struct cby_holders *holders, const struct cby_stat *fifo, int64_t **pids,
                   size_t *count);

void cby_holders_free(struct cby_holders *holders);

#endif
