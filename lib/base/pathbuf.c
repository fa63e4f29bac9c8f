/* Paths and stacks that grow on the heap, so that no tree is too deep for them. */
#include "base/pathbuf.h"

#include <stdlib.h>
#include <string.h>

void *cby_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    if (count > SIZE_MAX / 2 / item_size)
        return NULL;
    items = realloc(items, 2 * count * item_size);
    if (items != NULL)
        *capacity = 2 * count;
    return items;
}

int cby_trail_push(struct cby_trail *trail, const char *name, size_t length, cubby_error **error)
{
    if (length == 1 && *name == '.')
        return 0;

    char *text = cby_reserve(trail->text, &trail->capacity, trail->length + length + 2, 1);

    if (text == NULL)
        return cby_fail_memory(error);
    trail->text = text;
    if (trail->length > 0)
        text[trail->length++] = '/';
    memcpy(text + trail->length, name, length);
    cby_trail_cut(trail, trail->length + length);
    return 0;
}

void cby_trail_pop(struct cby_trail *trail)
{
    size_t start = (size_t)(cby_trail_name(trail) - trail->text);

    cby_trail_cut(trail, start > 0 ? start - 1 : 0);
}

void cby_trail_cut(struct cby_trail *trail, size_t length)
{
    trail->length = length;
    if (trail->text != NULL)
        trail->text[length] = '\0';
}

const char *cby_trail_path(const struct cby_trail *trail)
{
    return trail->length > 0 ? trail->text : ".";
}

const char *cby_trail_name(const struct cby_trail *trail)
{
    size_t start = trail->length;

    while (start > 0 && trail->text[start - 1] != '/')
        start--;
    return cby_trail_path(trail) + start;
}

void cby_trail_free(struct cby_trail *trail)
{
    free(trail->text);
    *trail = (struct cby_trail){0};
}
