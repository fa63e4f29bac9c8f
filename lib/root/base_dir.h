/* Checking whether a step's base directory is this user's to use. See docs/root.md. */
#ifndef CBY_ROOT_BASE_DIR_H
#define CBY_ROOT_BASE_DIR_H

#include "os/volume.h"
#include "root/candidates.h"

enum cby_base_dir_state {
    CBY_BASE_UNSET,
    CBY_BASE_UNUSABLE,
    CBY_BASE_USABLE
};

struct cby_base_dir {
    enum cby_step step;
    enum cby_base_dir_state state;
    char *path;
    /* When unusable: why, and the errno for a caller that cannot skip it. */
    char why[160];
    int code;
    /* When usable: the base, or for a state directory, its nearest existing ancestor. */
    int fd;
    size_t existing; /* how much of path that is */
    struct cby_volume volume;
    char *root;
};

/* Fails only on a fault. base must be freed either way. */
int cby_base_dir_check(struct cby_base_dir *base, const struct cby_candidates *candidates,
                       enum cby_step step, cubby_error **error);

/* Warns that an unusable base is skipped, or fails if no later step may be tried. */
int cby_base_dir_skip(const struct cby_base_dir *base, const struct cby_reporter *reporter,
                      cubby_error **error);

/* The failure when no base is usable, which only the persistent scope can meet. */
int cby_fail_no_home(cubby_error **error);

void cby_base_dir_free(struct cby_base_dir *base);

#endif
