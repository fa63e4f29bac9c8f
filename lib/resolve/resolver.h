/*
 * Opening a normalised path through no symlink: with openat2(2) if possible, or else by the walk.
 */
#ifndef CBY_RESOLVE_RESOLVER_H
#define CBY_RESOLVE_RESOLVER_H

#include "resolve/entry.h"

/* A normalised path is shorter than this, on every system and for both resolvers. */
#define CBY_PATH_LIMIT 4096

/* access is O_RDONLY or CBY_O_SEARCH. path is changed, and then restored. */
int cby_resolve_directory(cubby_dir *dir, char *path, int access, int *fd, cubby_error **error);
/* The same for the directory that holds path's last name, which is not its only one. */
int cby_resolve_parent(cubby_dir *dir, char *path, int *fd, cubby_error **error);

/*
 * Opens a regular file for reading with one call to the kernel. Succeeds with *fd -1 when that
 * cannot be done or cannot tell what is wrong: then open the parent and the entry.
 */
int cby_resolve_file(cubby_dir *dir, const char *path, int *fd, cubby_error **error);

/* Asks the kernel, unless the handle already knows that openat2 is out of reach. */
bool cby_kernel_confines(cubby_dir *dir);

#endif
