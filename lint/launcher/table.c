/* Keeps pointers by name in a Jansson object, which is a hash table that grows. */
#include "table.h"

#include "alloc.h"

void *table_get(const struct table *table, const char *key)
{
    const json_t *position = json_object_get(table->index, key);

    return position != NULL ? table->items[json_integer_value(position)] : NULL;
}

void *table_add(struct table *table, const char *key, void *item)
{
    if (table->index == NULL)
        table->index = must_alloc(json_object());
    /* Keys are often file names, so do not require UTF-8. */
    if (json_object_set_new_nocheck(table->index, key, json_integer((json_int_t)table->count)) < 0)
        must_alloc(NULL);
    table->items = grow(table->items, table->count, sizeof(*table->items));
    return table->items[table->count++] = item;
}

void table_free(struct table *table, void (*free_item)(void *))
{
    for (size_t i = 0; free_item != NULL && i < table->count; i++)
        free_item(table->items[i]);
    free(table->items);
    json_decref(table->index);
    *table = (struct table){0};
}
