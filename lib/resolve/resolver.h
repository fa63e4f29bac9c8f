/*
 * From a caller's path to an entry. The parser leaves a path of real names alone, within the
 * handle's rules; a resolver, the kernel's or the walk, then opens it through no symlink.
 */
#ifndef CBY_RESOLVE_RESOLVER_H
#define CBY_RESOLVE_RESOLVER_H

#include "resolve/entry.h"

/* A normalised path is shorter than this, on every system and for both resolvers. */
#define CBY_PATH_LIMIT 4096

/* Which links an operation follows, when its handle allows it to follow any. */
enum cby_follow {
    CBY_FOLLOW_NONE,
    CBY_FOLLOW_PARENTS, /* and the last name too, if the path must be a directory */
    CBY_FOLLOW_ALL,
};

/* It points into itself, so it must not be copied. */
struct cby_lookup {
    char *path; /* "a/b", or "." */
    bool must_be_directory;
    struct cby_entry entry; /* parent and name are set by cby_lookup_open_parent */
    char small[256];        /* spares most paths an allocation */
};

/* place.c. dir and path may be NULL, which fails. Close the place even after a failure. */
int cby_lookup_parse(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                     enum cby_follow follow, cubby_error **error);
/* Opens the parent. If the path must be a directory, refuses an entry that is something else. */
int cby_lookup_open_parent(struct cby_lookup *lookup, cubby_error **error);
/* Both. */
int cby_lookup_open(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                    enum cby_follow follow, cubby_error **error);
/* Both, for an entry that is to be moved, removed or replaced. */
int cby_lookup_open_to_change(struct cby_lookup *lookup, cubby_dir *dir, const char *path,
                              cubby_error **error);
void cby_lookup_close(struct cby_lookup *lookup);

/* follow.c. Gives path with its links replaced by their targets. *expanded is to be freed. */
int cby_follow_links(cubby_dir *dir, const char *path, bool follow_last, char **expanded,
                     bool *must_be_directory, cubby_error **error);

/* resolve.c. access is O_RDONLY or CBY_O_SEARCH. path is changed, and then restored. */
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

/* walk.c. Opens each directory of path before end, making missing ones unless create_mode is 0. */
int cby_walk(cubby_dir *dir, const char *path, const char *end, int access, mode_t create_mode,
             int *fd, cubby_error **error);

#endif
