/* What CUBBY_WRITE_EDIT and CUBBY_WRITE_IN_PLACE add to a write. */
#ifndef CBY_FS_EDIT_H
#define CBY_FS_EDIT_H

#include "resolve/lookup.h"

/*
 * Looks up the file that an edit changes, through a final link if follow is set and the handle
 * allows, and describes it. Close the lookup even after a failure.
 */
int cby_edit_lookup(struct cby_lookup *lookup, cubby_dir *dir, const char *path, bool follow,
                    struct cby_stat *status, cubby_error **error);

/* Refuses an existing file that is read-only or, unless in_place, that a rename would harm. */
int cby_edit_check(const struct cby_entry *entry, const struct cby_stat *status, bool in_place,
                   cubby_error **error);

/* Opens the file for cby_edit_overwrite, even if it has other names or is a mount. */
int cby_edit_open(const struct cby_entry *entry, int *fd, cubby_error **error);

/* Makes data the whole content of fd, and takes its set-id bits away. */
int cby_edit_overwrite(int fd, const char *data, size_t size, const struct cby_entry *entry,
                       cubby_error **error);

#endif
