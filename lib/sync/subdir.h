/*
 * A directory in the root that lasts only while it has entries: a lock's queue, or its slots.
 * Anyone may remove it once it is empty, so whoever adds to it starts over after ENOENT.
 */
#ifndef CBY_SYNC_SUBDIR_H
#define CBY_SYNC_SUBDIR_H

#include "root/entry.h"

/* One that is there already is no failure. */
int cby_subdir_make(const cubby_root *root, const char *entry, cubby_error **error);

/*
 * Under some umasks the directory denies its owner from the moment that another process makes it
 * until the chmod. So after EACCES within it, this repairs it, drops the error and says to try
 * again. It does so only a few times for one *tries, which starts at 0.
 */
bool cby_subdir_should_retry(const cubby_root *root, const char *entry, int *tries,
                             cubby_error **error);

/* 1 if this call removed it; 0 if it has entries, or is gone. */
int cby_subdir_remove(const cubby_root *root, const char *entry, cubby_error **error);

/* Returns 0 to go on, or a negative errno. */
typedef int cby_subdir_fn(void *context, const char *name, cubby_error **error);

/* Visits its names, in no order. 1 if it is there, else 0. */
int cby_subdir_list(const cubby_root *root, const char *entry, cby_subdir_fn *visit, void *context,
                    cubby_error **error);

#endif
