/*
 * The links in the registry, which give the path of each byte's root. They only serve the text of
 * the split warning: whether a root is open is for its byte to say.
 */
#ifndef CBY_ROOT_REGISTRY_LINK_H
#define CBY_ROOT_REGISTRY_LINK_H

#include <limits.h>
#include <stdint.h>

/* These return as the functions of lib/os do. */

/* 1 with the root's path, or 0 if the byte has no link. */
int cby_registry_link_read(int registry, int64_t byte, char path[static PATH_MAX]);

/* Makes the link unless it is there already, and then keeps the number of links in bounds. */
int cby_registry_link_write(int registry, int64_t byte, const char *path);

#endif
