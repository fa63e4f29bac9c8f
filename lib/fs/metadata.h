/* Passing a file's owner, group, mode, ACL and extended attributes to the one that replaces it. */
#ifndef CBY_FS_METADATA_H
#define CBY_FS_METADATA_H

#include "resolve/entry.h"

/* The file that is replaced. */
struct cby_original {
    struct cby_stat status; /* CBY_TYPE_NONE when there is none */
    int fd;                 /* -1 when its ACL and extended attributes are out of reach */
};

/* Opens the regular file at entry, which original->status describes, as far as it can be. */
int cby_original_open(struct cby_original *original, const struct cby_entry *entry,
                      cubby_error **error);

/*
 * Gives the new file fd all that the original has, but set-id bits and capabilities. A mode other
 * than 0 takes the place of the original's. What cannot be kept is warned of, and widens nothing.
 */
int cby_metadata_keep(const struct cby_original *original, int fd, mode_t mode,
                      const struct cby_entry *entry, cubby_error **error);

/* Sets the mode, or warns that the volume does not let it be set. */
int cby_metadata_set_mode(int fd, mode_t mode, const struct cby_entry *entry, cubby_error **error);

#endif
