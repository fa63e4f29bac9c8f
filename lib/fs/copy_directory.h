/* One directory that a copy fills: a new one, or one that was there. */
#ifndef CBY_FS_COPY_DIRECTORY_H
#define CBY_FS_COPY_DIRECTORY_H

#include "fs/copy_entry.h"
#include "fs/tempfile.h"

struct cby_copy_directory {
    struct cby_tempfile open; /* it has a name only at the top of a new part of the tree */
    bool is_new;
    struct cby_stat source;
};

/* Makes or opens it. After a failure there is nothing to close. */
int cby_copy_directory_open(struct cby_copy *copy, const struct cby_copy_pair *pair,
                            struct cby_copy_directory *directory);
/* Once it is full, gives it its mode, time and owner. */
int cby_copy_directory_finish(struct cby_copy *copy, struct cby_copy_directory *directory,
                              const struct cby_entry *entry);
/* Removes a temporary directory that was not committed; gives an old one its mode back. */
void cby_copy_directory_close(struct cby_copy *copy, struct cby_copy_directory *directory,
                              const struct cby_entry *entry);

#endif
