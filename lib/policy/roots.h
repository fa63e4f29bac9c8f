/* Lists of allowed, denied or read-only roots. */
#ifndef CBY_POLICY_ROOTS_H
#define CBY_POLICY_ROOTS_H

#include "base/error.h"
#include "policy/match.h"

/* A canonical absolute path: "/", or real names with one slash before each. Terminated. */
struct cby_path {
    char *text;
    size_t length;
};

/* In the order given, duplicates included. */
struct cby_roots {
    struct cby_path *items;
    size_t count, capacity;
    /* A hash table of 1 + the index of each distinct root. A short list has none. */
    size_t *slots;
    size_t slot_count, longest;
};

/* Goes through the roots that cover an absolute path, in no set order; duplicates may be left out.
 */
struct cby_roots_search {
    const struct cby_roots *roots;
    const char *path;
    size_t length;
    size_t at; /* the next item of a short list, or else how much of path has been hashed */
    uint64_t hash;
};

struct cby_roots_search cby_roots_search(const struct cby_roots *roots, const char *path,
                                         size_t length);
/* NULL at the end. */
const struct cby_path *cby_roots_next(struct cby_roots_search *search);

/* The part of path, which is within a root of this length, beneath it; "." for the root itself. */
const char *cby_path_beneath(const char *path, size_t length, size_t root_length);

/* An absolute rule, respelled as if top were "/": "/" if it covers top, NULL if they are apart. */
const char *cby_rule_seen_from(const char *rule, const char *top);

/* The first of the roots that covers path, or NULL. */
const struct cby_path *cby_roots_match(const struct cby_roots *roots, const char *path,
                                       size_t length);

/* The first of the roots that is path itself, or NULL. */
const struct cby_path *cby_roots_find(const struct cby_roots *roots, const char *path,
                                      size_t length);

/* The shortest of the roots that covers path, or NULL. */
const struct cby_path *cby_roots_outermost(const struct cby_roots *roots, const char *path,
                                           size_t length);

/* Appends a copy of root, which is canonical. */
int cby_roots_add(struct cby_roots *roots, const char *root, cubby_error **error);
void cby_roots_free(struct cby_roots *roots);

#endif
