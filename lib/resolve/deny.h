/* The deny rules that a handle carries. Paths are normalised, relative and free of symlinks. */
#ifndef CBY_RESOLVE_DENY_H
#define CBY_RESOLVE_DENY_H

#include "resolve/handle.h"

/* Whether path is a denied root or lies beneath one. */
bool cby_is_denied(const cubby_dir *dir, const char *path);

/* Refuses such a path. */
int cby_deny_check(const cubby_dir *dir, const char *path, cubby_error **error);

/* Refuses a path with a denied root beneath it, which must not be moved, removed or replaced. */
int cby_deny_check_ancestor(const cubby_dir *dir, const char *path, cubby_error **error);

/* Gives sub, which stands for path in dir, the rules that lie beneath it. */
int cby_deny_inherit(const cubby_dir *dir, const char *path, cubby_dir *sub, cubby_error **error);

#endif
