/* Which processes have a FIFO open for writing. Only Linux tells, and only of the user's own. */
#ifndef CBY_OS_FIFO_WRITERS_H
#define CBY_OS_FIFO_WRITERS_H

#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

struct cby_fifo_writers {
    struct cby_fifo_writer *entries;
    size_t count, capacity;
};

/* Surveys the FIFOs whose last name is in the NULL-terminated list. -1, with errno, on failure. */
int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names);

/* Gives a malloc'ed list in ascending order, or NULL if there is none. -1 when out of memory. */
int cby_fifo_writers_of(const struct cby_fifo_writers *writers, const struct stat *fifo,
                        int64_t **pids, size_t *count);

void cby_fifo_writers_free(struct cby_fifo_writers *writers);

#endif
