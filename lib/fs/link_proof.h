/* Proving that a symlink, once copied, stays inside the copy. */
#ifndef CBY_FS_LINK_PROOF_H
#define CBY_FS_LINK_PROOF_H

#include "resolve/entry.h"

/* The directories that earlier links climb out of, which no later link may take the place of. */
struct cby_climbed {
    char **paths;
    size_t count, capacity;
};

/* Where a link lies. Paths are relative to the top of the copied tree. */
struct cby_link_place {
    const char *path;
    int source, destination; /* the top of each side */
    /* The temporary directory that the link is to be in, or -1, and the part of path that it is. */
    int temporary;
    size_t temporary_length;
    struct cby_climbed *climbed;
};

/* Refuses the link at entry unless its target is proved to stay inside. */
int cby_link_prove(const struct cby_link_place *place, const struct cby_entry *entry,
                   const char *target, cubby_error **error);

void cby_climbed_free(struct cby_climbed *climbed);

#endif
