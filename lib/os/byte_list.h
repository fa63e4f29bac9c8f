/* Listing the byte locks on a directory whose holders do not know of each other. See byte_lock.h.
 */
#ifndef CBY_OS_BYTE_LIST_H
#define CBY_OS_BYTE_LIST_H

#include "os/system.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CBY_BYTE_LIST_SIZE 16

struct cby_byte_list {
    int64_t bytes[CBY_BYTE_LIST_SIZE];
    size_t count;
};

/* Lists the locked bytes from first to last, other than `except`, until the list is full. */
int cby_byte_list(int dir, int64_t first, int64_t last, int64_t except, struct cby_byte_list *list);

/* Whether name is prefix and then a byte in hex, as a byte lock's FIFO is. */
bool cby_byte_of_name(const char *name, const char *prefix, int64_t *byte);

#endif
