/* A relative path that grows and shrinks a name at a time, as a tree is traversed. */
#ifndef CBY_BASE_PATHBUF_H
#define CBY_BASE_PATHBUF_H

#include "base/error.h"

/* All zero is empty. */
struct cby_pathbuf {
    char *text;
    size_t length;
    size_t capacity;
};

/* Appends length bytes of name. "." leaves the path as it is. */
int cby_pathbuf_push(struct cby_pathbuf *pathbuf, const char *name, size_t length,
                     cubby_error **error);
/* Removes the last name of a path that is not empty. */
void cby_pathbuf_pop(struct cby_pathbuf *pathbuf);
/* Goes back to an earlier length. */
void cby_pathbuf_cut(struct cby_pathbuf *pathbuf, size_t length);
/* "." when it is empty. Like the last name, it lasts until the next push. */
const char *cby_pathbuf_path(const struct cby_pathbuf *pathbuf);
const char *cby_pathbuf_name(const struct cby_pathbuf *pathbuf);
void cby_pathbuf_free(struct cby_pathbuf *pathbuf);

#endif
