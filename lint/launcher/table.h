/* A hash table from strings to pointers. */
#ifndef LINT_TABLE_H
#define LINT_TABLE_H

#include <jansson.h>

/* Empty when zeroed. */
struct table {
    json_t *index;
    void **items; /* in the order in which they were added */
    size_t count;
};

/* Returns NULL if the key is not there. */
void *table_get(const struct table *table, const char *key);
/* Adds an item under a new key, and returns the item. */
void *table_add(struct table *table, const char *key, void *item);
/* Calls free_item, unless it is NULL, on each item. */
void table_free(struct table *table, void (*free_item)(void *));

#endif
