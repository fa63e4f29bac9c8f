/* Names that would mean something else on Windows. */
#ifndef CBY_BASE_WINDOWS_NAME_H
#define CBY_BASE_WINDOWS_NAME_H

#include <stddef.h>

/* What is wrong there, such as "is a device", or NULL. The name is not empty; a slash or NUL ends
 * it. */
const char *cby_windows_name_fault(const char *name, size_t length);

#endif
