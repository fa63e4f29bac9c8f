/* Lists of roots, and paths as they look from one. */
#include "policy/roots.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

const char *cby_path_beneath(const char *path, size_t length, size_t root_length)
{
    if (length == root_length)
        return ".";
    return path + (root_length == 1 ? 1 : root_length + 1);
}

const char *cby_rule_seen_from(const char *rule, const char *top)
{
    size_t length = strlen(rule), top_length = strlen(top);
    size_t names = top_length - cby_path_lead(top, top_length);

    if (cby_path_within(top, top_length, rule, length))
        return "/";
    if (!cby_path_within(rule, length, top, top_length))
        return NULL;
    return names == 0 ? rule : rule + 1 + names;
}

const struct cby_path *cby_roots_match(const struct cby_roots *roots, const char *path,
                                       size_t length)
{
    for (size_t i = 0; i < roots->count; i++) {
        if (cby_path_within(path, length, roots->items[i].text, roots->items[i].length))
            return &roots->items[i];
    }
    return NULL;
}

int cby_roots_add(struct cby_roots *roots, const char *root, cubby_error **error)
{
    struct cby_path *items =
        cby_array_grow(roots->items, &roots->capacity, roots->count + 1, sizeof(*items));

    if (items == NULL)
        return cby_fail_memory(error);
    roots->items = items;

    char *text = strdup(root);

    if (text == NULL)
        return cby_fail_memory(error);
    items[roots->count++] = (struct cby_path){text, strlen(text)};
    return 0;
}

void cby_roots_free(struct cby_roots *roots)
{
    for (size_t i = 0; i < roots->count; i++)
        free(roots->items[i].text);
    free(roots->items);
    *roots = (struct cby_roots){0};
}
