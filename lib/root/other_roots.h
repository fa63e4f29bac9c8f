/* An app's other roots, where processes with another environment have gone. */
#ifndef CBY_ROOT_OTHER_ROOTS_H
#define CBY_ROOT_OTHER_ROOTS_H

#include "os/stat.h"
#include "root/registry.h"

/* path is NULL for a root that is announced, but has no link in the registry. */
typedef int cby_other_root_fn(void *context, const char *path, bool in_use, cubby_error **error);

/*
 * Visits each well-known root that exists and is the user's, and then each other that is announced,
 * except the directory that own describes.
 */
int cby_other_roots(const struct cby_registry *registry, const struct cby_stat *own,
                    cby_other_root_fn *visit, void *context, cubby_error **error);

#define CBY_SPLIT_CURE                                                                             \
    "their locks do not exclude each other; give every process scope boot (CUBBY_SCOPE=boot)"

#endif
