/* Words for errno values. */
#ifndef CBY_BASE_ERRNO_NAME_H
#define CBY_BASE_ERRNO_NAME_H

#include <stddef.h>

/* Writes "Permission denied (EACCES): ". */
void cby_errno_describe(char *buffer, size_t size, int code);

#endif
