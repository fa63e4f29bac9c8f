/* The cache directory: bytes stored under digests. */
#ifndef LINT_CACHE_H
#define LINT_CACHE_H

#include <dirent.h>
#include <stdbool.h>
#include <stddef.h>

/* Off when zeroed. */
struct cache {
    DIR *directory; /* NULL if there is no cache */
    char *path;     /* for messages only */
    bool grown;
    bool warned;
};

/* If the cache cannot be used, this says why and leaves it off. */
void cache_open(struct cache *cache);
/* Returns the bytes exactly as they were stored, followed by a NUL, or else NULL. */
char *cache_read(struct cache *cache, const char *key, size_t *size);
void cache_write(struct cache *cache, const char *key, const char *bytes, size_t size);
/* Says what went wrong with the cache, but only the first time in a run. */
void cache_warn(struct cache *cache, const char *action, const char *reason);
/* Removes the entries that were used longest ago, if there are too many. */
void cache_close(struct cache *cache);

#endif
