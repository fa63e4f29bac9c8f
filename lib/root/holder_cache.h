/*
 * The last description of a busy lock's holders. Finding them reads every process's descriptors,
 * which a crowd of tasks that time out together, or a loop of tries, cannot afford each time. So
 * once searches have taken a tenth of the time, the description is reused for the same holding.
 */
#ifndef CBY_ROOT_HOLDER_CACHE_H
#define CBY_ROOT_HOLDER_CACHE_H

#include "os/stat.h"

#include <stdatomic.h>
#include <stdbool.h>

#define CBY_HOLDERS_TEXT_SIZE 512

/* All zero is empty. Threads may share it. */
struct cby_holder_cache {
    atomic_bool is_in_use;
    int64_t paid_at;      /* when the searches so far will have been a tenth of the time */
    struct cby_stat fifo; /* what the holders have open */
    char text[CBY_HOLDERS_TEXT_SIZE];
};

/* False if the caller has to search. Times are those of cby_now. */
bool cby_holder_cache_get(struct cby_holder_cache *cache, const struct cby_stat *fifo, int64_t now,
                          char text[static CBY_HOLDERS_TEXT_SIZE]);

/* Records the result of a search that ran from `started` until `now`. */
void cby_holder_cache_put(struct cby_holder_cache *cache, const struct cby_stat *fifo,
                          int64_t started, int64_t now,
                          const char text[static CBY_HOLDERS_TEXT_SIZE]);

#endif
