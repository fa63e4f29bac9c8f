/* Nobody waits for the cache, since a fork could leave it in use for ever: they just search. */
#include "root/holder_cache.h"

#include "os/clock.h"

#include <string.h>

#define TIME_PER_SEARCH_TIME 10
/* Searching may run this far ahead of its share, so that a few calls in a row are all fresh. */
#define CREDIT (500 * CBY_MILLISECOND)

/* The time tells a FIFO from a later one that has reused its inode number. */
static bool is_same_fifo(const struct cby_stat *a, const struct cby_stat *b)
{
    return cby_same_inode(a, b) && a->mtime_seconds == b->mtime_seconds &&
           a->mtime_nanoseconds == b->mtime_nanoseconds;
}

bool cby_holder_cache_get(struct cby_holder_cache *cache, const struct cby_stat *fifo, int64_t now,
                          char text[static CBY_HOLDERS_TEXT_SIZE])
{
    if (atomic_exchange(&cache->is_in_use, true))
        return false;

    bool is_reused = cache->paid_at - now > CREDIT && is_same_fifo(&cache->fifo, fifo);

    if (is_reused)
        memcpy(text, cache->text, sizeof(cache->text));
    atomic_store(&cache->is_in_use, false);
    return is_reused;
}

/* Searches for other FIFOs cannot be put off, so their debt is not carried beyond the credit. */
void cby_holder_cache_put(struct cby_holder_cache *cache, const struct cby_stat *fifo,
                          int64_t started, int64_t now,
                          const char text[static CBY_HOLDERS_TEXT_SIZE])
{
    if (atomic_exchange(&cache->is_in_use, true))
        return;
    if (cache->paid_at < started)
        cache->paid_at = started;
    if (cache->paid_at > started + CREDIT)
        cache->paid_at = started + CREDIT;
    cache->paid_at += (now - started) * TIME_PER_SEARCH_TIME;
    cache->fifo = *fifo;
    memcpy(cache->text, text, sizeof(cache->text));
    atomic_store(&cache->is_in_use, false);
}
