/* Lists of roots, and paths as they look from one. */
#include "policy/roots.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

#define SHORT_LIST 8
#define HASH_START UINT64_C(0xcbf29ce484222325)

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

/* FNV-1a, which gives the hash of each of a path's ancestors on the way to its own. */
static uint64_t hash_byte(uint64_t hash, char byte)
{
    return (hash ^ (unsigned char)byte) * UINT64_C(0x100000001b3);
}

/* The slot that holds this root, or else the empty one where it belongs. */
static size_t *find_slot(const struct cby_roots *roots, uint64_t hash, const char *root,
                         size_t length)
{
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        size_t *slot = &roots->slots[at % roots->slot_count];

        if (*slot == 0 || (roots->items[*slot - 1].length == length &&
                           memcmp(roots->items[*slot - 1].text, root, length) == 0))
            return slot;
    }
}

struct cby_roots_search cby_roots_search(const struct cby_roots *roots, const char *path,
                                         size_t length)
{
    return (struct cby_roots_search){roots, path, length, 0, HASH_START};
}

static const struct cby_path *next_hashed(struct cby_roots_search *search)
{
    const struct cby_roots *roots = search->roots;

    while (search->at < search->length && search->at < roots->longest) {
        search->hash = hash_byte(search->hash, search->path[search->at++]);
        if (search->at > 1 && search->at < search->length && search->path[search->at] != '/')
            continue;

        size_t slot = *find_slot(roots, search->hash, search->path, search->at);

        if (slot != 0)
            return &roots->items[slot - 1];
    }
    return NULL;
}

const struct cby_path *cby_roots_next(struct cby_roots_search *search)
{
    if (search->roots->slots != NULL)
        return next_hashed(search);
    while (search->at < search->roots->count) {
        const struct cby_path *root = &search->roots->items[search->at++];

        if (cby_path_within(search->path, search->length, root->text, root->length))
            return root;
    }
    return NULL;
}

const struct cby_path *cby_roots_match(const struct cby_roots *roots, const char *path,
                                       size_t length)
{
    struct cby_roots_search search = cby_roots_search(roots, path, length);
    const struct cby_path *first = cby_roots_next(&search), *root;

    while (roots->slots != NULL && (root = cby_roots_next(&search)) != NULL)
        first = root < first ? root : first;
    return first;
}

const struct cby_path *cby_roots_find(const struct cby_roots *roots, const char *path,
                                      size_t length)
{
    struct cby_roots_search search = cby_roots_search(roots, path, length);
    const struct cby_path *root = cby_roots_next(&search);

    while (root != NULL && root->length != length)
        root = cby_roots_next(&search);
    return root;
}

const struct cby_path *cby_roots_outermost(const struct cby_roots *roots, const char *path,
                                           size_t length)
{
    struct cby_roots_search search = cby_roots_search(roots, path, length);
    const struct cby_path *outermost = cby_roots_next(&search), *root;

    while ((root = cby_roots_next(&search)) != NULL)
        outermost = root->length < outermost->length ? root : outermost;
    return outermost;
}

static void index_root(struct cby_roots *roots, size_t index)
{
    const struct cby_path *root = &roots->items[index];
    uint64_t hash = HASH_START;

    for (size_t i = 0; i < root->length; i++)
        hash = hash_byte(hash, root->text[i]);

    size_t *slot = find_slot(roots, hash, root->text, root->length);

    if (*slot == 0)
        *slot = index + 1;
    if (root->length > roots->longest)
        roots->longest = root->length;
}

/* Keeps the table at most half full after one more root. */
static bool grow_table(struct cby_roots *roots)
{
    if (roots->count < SHORT_LIST || roots->count < roots->slot_count / 2)
        return true;

    size_t *slots = calloc(roots->count * 4, sizeof(*slots));

    if (slots == NULL)
        return false;
    free(roots->slots);
    roots->slots = slots;
    roots->slot_count = roots->count * 4;
    for (size_t i = 0; i < roots->count; i++)
        index_root(roots, i);
    return true;
}

int cby_roots_add(struct cby_roots *roots, const char *root, cubby_error **error)
{
    struct cby_path *items =
        cby_array_grow(roots->items, &roots->capacity, roots->count + 1, sizeof(*items));

    if (items == NULL)
        return cby_fail_memory(error);
    roots->items = items;

    char *text = grow_table(roots) ? strdup(root) : NULL;

    if (text == NULL)
        return cby_fail_memory(error);
    items[roots->count++] = (struct cby_path){text, strlen(text)};
    if (roots->slots != NULL)
        index_root(roots, roots->count - 1);
    return 0;
}

void cby_roots_free(struct cby_roots *roots)
{
    for (size_t i = 0; i < roots->count; i++)
        free(roots->items[i].text);
    free(roots->items);
    free(roots->slots);
    *roots = (struct cby_roots){0};
}
