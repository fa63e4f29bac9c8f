/* Judging whether a step's base is this user's to use. See docs/root.md. */
#ifndef CBY_ROOT_BASE_DIR_H
#define CBY_ROOT_BASE_DIR_H

#include "os/volume.h"
#include "root/candidates.h"

enum cby_fitness {
    CBY_SITE_UNSET,
    CBY_SITE_UNFIT,
    CBY_SITE_FIT
};

struct cby_site {
    enum cby_step step;
    enum cby_fitness fitness;
    char *base;
    /* When unfit: why, and the errno for a caller that cannot skip it. */
    char why[160];
    int code;
    /* When fit: the base, or for a state directory, its nearest existing ancestor. */
    int fd;
    size_t existing; /* how much of base that is */
    struct cby_volume volume;
    char *root;
};

/* Fails only on a fault. The place must be freed either way. */
int cby_site_judge(struct cby_site *site, const struct cby_plan *plan, enum cby_step step,
                   cubby_error **error);

/* Fails if a root cannot be looked for further on; otherwise warns, unless the base is unset. */
int cby_site_pass_over(const struct cby_site *site, const struct cby_reporter *reporter,
                       cubby_error **error);

/* The failure when no step is fit, which only the persistent scope can meet. */
int cby_fail_homeless(cubby_error **error);

void cby_site_free(struct cby_site *site);

#endif
