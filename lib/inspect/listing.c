/* A sorted list of a directory's names. */
#include "inspect/listing.h"

#include "base/array.h"
#include "resolve/dir.h"

#include <stdlib.h>
#include <string.h>

static int add(struct cby_listing *listing, const char *name, cubby_error **error)
{
    char **names =
        cby_array_grow(listing->names, &listing->capacity, listing->count + 1, sizeof(*names));

    if (names == NULL)
        return cby_fail_memory(error);
    listing->names = names;
    listing->names[listing->count] = strdup(name);
    if (listing->names[listing->count] == NULL)
        return cby_fail_memory(error);
    listing->count++;
    return 0;
}

static int compare(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

int cby_listing_read(struct cby_listing *listing, int directory, const char *label,
                     cubby_error **error)
{
    cubby_dir *dir = NULL;
    cubby_list *list = NULL;
    const char *name;
    int result = cby_dir_adopt(directory, label, NULL, &dir, error);

    if (result == 0)
        result = cubby_list_open(dir, ".", &list, error);
    while (result == 0 && (result = cubby_list_next(list, &name, NULL, error)) == 0 && name != NULL)
        result = add(listing, name, error);
    cubby_list_close(&list);
    cubby_dir_close(&dir);
    if (listing->count > 0)
        qsort(listing->names, listing->count, sizeof(*listing->names), compare);
    return result;
}

void cby_listing_free(struct cby_listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->names[i]);
    free(listing->names);
    *listing = (struct cby_listing){0};
}
