/* Reading a whole directory at once, so that it can be changed while its names are gone through. */
#ifndef CBY_INSPECT_LISTING_H
#define CBY_INSPECT_LISTING_H

#include "base/error.h"

/* A directory's names, sorted. */
struct cby_listing {
    char **names;
    size_t count, capacity;
};

/* The list must be freed whatever this returns. label is the directory's path. */
int cby_listing_read(struct cby_listing *listing, int directory, const char *label,
                     cubby_error **error);
void cby_listing_free(struct cby_listing *listing);

#endif
