/* A policy as handles carry it: respelled in real paths, as of when the first of them was opened.
 */
#ifndef CBY_RESOLVE_BINDING_H
#define CBY_RESOLVE_BINDING_H

#include "policy/policy.h"

#include <stdatomic.h>

/* It never changes, so handles share it. */
struct cby_binding {
    atomic_size_t users;
    cubby_policy exact;
    cubby_policy folded;        /* the same, to match with the cby_fold of a path */
    struct cby_roots entrances; /* the outermost allowed roots, where a link may lead */
};

/*
 * Binds policy for a handle on root, one of its outermost roots, whose real path is real_root. Only
 * with follows are the other roots looked for.
 */
int cby_binding_new(const cubby_policy *policy, const char *root, const char *real_root,
                    bool follows, struct cby_binding **binding, cubby_error **error);
struct cby_binding *cby_binding_share(struct cby_binding *binding);
void cby_binding_release(struct cby_binding **binding);

/* Whether no other allowed root holds this one, so that its own path is trusted. */
bool cby_is_outermost(const cubby_policy *policy, const struct cby_path *root);

/* Resolves as much of a canonical path as exists, and keeps the rest. *real is to be freed. */
int cby_real_path(const char *path, char **real, cubby_error **error);

/* "/a" and "b" give "/a/b"; "." adds nothing. NULL when out of memory. */
char *cby_join(const char *directory, const char *path);

#endif
