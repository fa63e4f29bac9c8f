/* Removing what its maker keeps locked while it lives: scratch space, drafts and whole roots. */
#ifndef CBY_TEMP_LEFTOVER_H
#define CBY_TEMP_LEFTOVER_H

#include "base/error.h"

/* An entry of the directory parent, whose path is label. */
struct cby_litter {
    int parent;
    const char *label, *name;
};

/* Besides 0 for success and a negative errno. */
enum {
    CBY_SWEEP_ABSENT = 1,
    CBY_SWEEP_IN_USE
};

/* Opens the entry and locks it exclusively. */
int cby_sweep_lock(const struct cby_litter *litter, int *fd, cubby_error **error);

/* Removes the entry and all beneath it. */
int cby_sweep_remove(const struct cby_litter *litter, cubby_error **error);

#endif
