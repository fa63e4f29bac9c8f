/*
 * Files that a durable copy adds to a directory that exists. They are written in a temporary
 * directory within it, stored with one sync of the volume, and only then moved to their names.
 */
#ifndef CBY_FS_COPY_BATCH_H
#define CBY_FS_COPY_BATCH_H

#include "fs/copy_entry.h"
#include "fs/tempfile.h"

struct cby_batch {
    struct cby_tempfile waiting; /* its fd is -1 until there is a file */
    uint64_t files, bytes;
    char *names; /* each ends in a NUL */
    size_t names_size, capacity;
};

/* Copies the pair's file into the batch. */
int cby_batch_add(struct cby_copy *copy, struct cby_batch *batch, const struct cby_copy_pair *pair);
bool cby_batch_is_full(const struct cby_batch *batch);
/* Stores the files and moves them into place. dir is their directory, as "." in itself. */
int cby_batch_land(struct cby_copy *copy, struct cby_batch *batch, const struct cby_entry *dir);
/* Removes those that have not landed. */
void cby_batch_discard(struct cby_batch *batch, const struct cby_entry *dir);

#endif
