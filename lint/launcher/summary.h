/* A unit's summary, as the plugin writes it and as the cache keeps it. */
#ifndef LINT_SUMMARY_H
#define LINT_SUMMARY_H

#include "cache.h"
#include "dependencies.h"
#include "digest.h"
#include "toolchain.h"
#include "units.h"

/* Empty when zeroed. */
struct summary {
    char *bytes; /* the plugin's file */
    size_t size;
    struct strings files;       /* those that the unit read */
    struct strings search_path; /* where its headers were looked for */
    struct strings refused;     /* its flags that clang would not take */
};

/* Reads the plugin's file. Returns false if that is missing or malformed. */
bool summary_read(struct summary *summary, const char *path);
void summary_free(struct summary *summary);

/* Starts the keys of a run with what all its units share. Sets errno if it returns false. */
bool summary_key_init(SHA2_CTX *shared, const struct toolchain *toolchain);
void summary_key(const SHA2_CTX *shared, const struct unit *unit, const char *config,
                 char key[DIGEST_SIZE]);
/* Returns false unless the cache has a summary, and nothing on which it depends has changed. */
bool summary_load(struct summary *summary, struct cache *cache, const char *key,
                  struct dependencies *dependencies);
/* Does nothing if a file may have changed since it was parsed. */
void summary_store(const struct summary *summary, struct cache *cache, const char *key,
                   struct dependencies *dependencies);

#endif
