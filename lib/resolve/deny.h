/*
 * What a handle's rules permit. Operations ask here, and know nothing of the rules themselves.
 *
 * Paths are normalised, relative to dir and free of symlinks. A pattern can depend on the type of
 * the entry, so each call takes the type that is or will be at path. CBY_TYPE_NONE stands for
 * whatever is there now, which is looked up only if a rule depends on it.
 */
#ifndef CBY_RESOLVE_DENY_H
#define CBY_RESOLVE_DENY_H

#include "resolve/entry.h"

/* Whether path is to be left out of a listing, along with all beneath it. */
int cby_deny_test(cubby_dir *dir, const char *path, cubby_type type, bool *denied,
                  cubby_error **error);

/* Refuses a path that may not be read or described. A lookup has done this for its own path. */
int cby_deny_check(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error);

/* Refuses also a path that may not be made, or have its content or attributes changed. */
int cby_deny_check_write(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error);

/*
 * Refuses also a path that a rule passes through: for an entry that is moved, removed or replaced,
 * and for anything but a directory that a copy makes.
 */
int cby_deny_check_replace(cubby_dir *dir, const char *path, cubby_type type, cubby_error **error);

/*
 * Refuses to move the entry from, of any type, to the entry to, or to remove it whole if to is
 * NULL, when something in it is protected in either place. It may have to read the whole tree.
 */
int cby_deny_check_tree(const struct cby_entry *from, const struct cby_entry *to,
                        cubby_error **error);

/*
 * Part of that: refuses to move a directory to where a pattern would protect more of it, whatever
 * it holds now, since it could be filled between a search and the move.
 */
int cby_deny_check_arrival(const struct cby_entry *from, const struct cby_entry *to,
                           cubby_error **error);

/* Whether anything at all is denied or read-only. */
bool cby_has_rules(const cubby_dir *dir);

#endif
