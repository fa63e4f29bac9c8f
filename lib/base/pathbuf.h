/* A relative path that grows and shrinks a name at a time, as a tree is traversed. */
#ifndef CBY_BASE_PATHBUF_H
#define CBY_BASE_PATHBUF_H

#include "base/error.h"

/* All zero is empty. */
struct cby_trail {
    char *text;
    size_t length;
    size_t capacity;
};

/* Appends length bytes of name. "." leaves the trail as it is. */
int cby_trail_push(struct cby_trail *trail, const char *name, size_t length, cubby_error **error);
/* Removes the last name of a trail that is not empty. */
void cby_trail_pop(struct cby_trail *trail);
/* Goes back to an earlier length. */
void cby_trail_cut(struct cby_trail *trail, size_t length);
/* "." when it is empty. Like the last name, it lasts until the next push. */
const char *cby_trail_path(const struct cby_trail *trail);
const char *cby_trail_name(const struct cby_trail *trail);
void cby_trail_free(struct cby_trail *trail);

/* Gives items with room for count of them, or NULL, which leaves items as they were. */
void *cby_reserve(void *items, size_t *capacity, size_t count, size_t item_size);

#endif
