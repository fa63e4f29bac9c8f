/* What stands behind cubby_root. */
#ifndef CBY_ROOT_ROOT_H
#define CBY_ROOT_ROOT_H

#include "os/volume.h"
#include "root/candidates.h"
#include "root/holder_cache.h"
#include "root/name.h"

#include <stdatomic.h>

struct cubby_root {
    int fd;
    int announcement; /* -1, or a descriptor that must go wherever fd goes; see announce.h */
    char *path;
    struct cby_reporter reporter;
    struct cby_candidates candidates; /* without its parent, which was only borrowed */
    enum cby_step step;
    struct cby_volume volume;
    char domain[CBY_BOOT_TEXT_SIZE + sizeof(":0123456789abcdef")]; /* see domain.h */
    /* Locks and the like keep the root open, so that a garbage collector may end them last. */
    atomic_uint references;
    atomic_uint watchers; /* see sync/flag_wait.c */
    struct cby_holder_cache holders;
};

/* A handle with no directory yet, or NULL when out of memory. */
cubby_root *cby_root_new(const struct cby_reporter *reporter);

cubby_root *cby_root_ref(cubby_root *root);

/* cby_api_return with the root's reporter. root may be NULL. */
int cby_root_return(const cubby_root *root, cubby_error *failure, cubby_error **error);

/* Whether other machines could share the root, which flock(2) on a directory would not exclude. */
bool cby_root_spans_hosts(const cubby_root *root);

#endif
