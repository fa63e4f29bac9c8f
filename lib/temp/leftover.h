/*
 * Removing what a process keeps locked while it lives: scratch directories, temporary files and
 * roots.
 */
#ifndef CBY_TEMP_LEFTOVER_H
#define CBY_TEMP_LEFTOVER_H

#include "base/error.h"

/* An entry of the directory parent, whose path is label. */
struct cby_leftover {
    int parent;
    const char *label, *name;
    bool is_root; /* if not, parent is one */
};

/* Besides 0 for success and a negative errno. */
enum {
    CBY_LEFTOVER_ABSENT = 1,
    CBY_LEFTOVER_IN_USE
};

/* Opens the entry and locks it exclusively. */
int cby_leftover_lock(const struct cby_leftover *leftover, int *fd, cubby_error **error);

/* Removes the entry and all beneath it. */
int cby_leftover_remove(const struct cby_leftover *leftover, cubby_error **error);

#endif
