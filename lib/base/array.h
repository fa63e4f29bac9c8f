/* The growing array. It is all in this header so that the command can share it. */
#ifndef CBY_BASE_ARRAY_H
#define CBY_BASE_ARRAY_H

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

/*
 * Returns items, moved if need be, with room for `needed` of them, which must be 1 or more. Out of
 * memory, it returns NULL with errno set, and items and *capacity stay as they were.
 */
static inline void *cby_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 2 / item_size) {
        errno = ENOMEM;
        return NULL;
    }

    size_t wanted = needed < 8 ? 16 : needed * 2;
    void *grown = realloc(items, wanted * item_size);

    if (grown != NULL)
        *capacity = wanted;
    return grown;
}

#endif
