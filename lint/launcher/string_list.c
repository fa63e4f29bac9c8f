/* A growing list of strings. */
#include "string_list.h"

#include "alloc.h"
#include "compare.h"

#include <string.h>

void strings_take(struct strings *list, char *text)
{
    list->items = grow(list->items, list->count, sizeof(*list->items));
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void strings_add(struct strings *list, const char *text)
{
    strings_take(list, copy(text));
}

void strings_add_once(struct strings *list, const char *text)
{
    if (!strings_contain(list, text))
        strings_add(list, text);
}

void strings_add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

bool strings_contain(const struct strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (equal(list->items[i], text))
            return true;
    return false;
}

int strings_compare(const struct strings *a, const struct strings *b)
{
    int order = compare_sizes(a->count, b->count);

    for (size_t i = 0; order == 0 && i < a->count; i++)
        order = strcmp(a->items[i], b->items[i]);
    return order;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(*list->items), compare_items);
}

bool strings_search(const struct strings *list, const char *text)
{
    return list->count > 0 &&
           bsearch(&text, list->items, list->count, sizeof(*list->items), compare_items) != NULL;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}
