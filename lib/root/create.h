/* Creating, checking and locking the root in a usable base directory. */
#ifndef CBY_ROOT_CREATE_H
#define CBY_ROOT_CREATE_H

#include "os/stat.h"
#include "root/base_dir.h"

/* Gives a descriptor of the root, private and marked as in use, and its status as it was found. */
int cby_root_create(struct cby_base_dir *base, const struct cby_candidates *candidates,
                    const struct cby_reporter *reporter, int *fd, struct cby_stat *status,
                    cubby_error **error);

/*
 * Fails as cby_root_create would on what is there now, and changes nothing. *root describes the
 * root, with CBY_TYPE_NONE if there is none yet.
 */
int cby_root_check_creatable(const struct cby_base_dir *base,
                             const struct cby_candidates *candidates, struct cby_stat *root,
                             cubby_error **error);

/* Opens or makes path, which is one name below a usable state directory, and leaves it in base->fd.
 */
int cby_make_state_directory(struct cby_base_dir *base, char *path, uid_t user,
                             cubby_error **error);

/* Takes a shared flock, waiting out a cleaner's. It returns as flock(2) does, with EBUSY if it gave
 * up. */
int cby_flock_shared_patiently(int fd);

#endif
