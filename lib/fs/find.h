/* The walk behind cubby_list_find. */
#ifndef CBY_FS_FIND_H
#define CBY_FS_FIND_H

#include "resolve/handle.h"

struct cby_find;

/*
 * Starts on top, which must outlive the walk. shown is the caller's path to it, with which every
 * result begins. pattern may be NULL. Close the walk even after a failure.
 */
int cby_find_open(cubby_dir *top, const char *shown, const char *pattern, struct cby_find **find,
                  cubby_error **error);
/* *path is left alone at the end, and otherwise lasts until the next call. status may be NULL. */
int cby_find_next(struct cby_find *find, const char **path, struct cby_stat *status,
                  cubby_error **error);
void cby_find_close(struct cby_find **find);

#endif
