/* Names that would mean something else on Windows. */
#ifndef CBY_BASE_WINDOWS_NAME_H
#define CBY_BASE_WINDOWS_NAME_H

#include <stdbool.h>
#include <stddef.h>

/* What is wrong, such as "is a device", or NULL. A slash or NUL ends the name; it is not empty. */
const char *cby_windows_name_fault(const char *name, size_t length);

/* why is NULL if there is no fault. */
struct cby_windows_fault {
    const char *name, *why;
    int length;
};

/*
 * The first faulty name of a path with forward slashes, other than "." and "..". On Windows itself,
 * a name that is not UTF-8 is one. is_mapped is for an absolute path: see windows_path.h.
 */
struct cby_windows_fault cby_windows_path_fault(const char *path, bool is_mapped);

/* Whether a name has the form of a generated 8.3 name, such as PROGRA~1 or Wine's PROG~FBU. */
bool cby_windows_name_looks_short(const char *name, size_t length);
bool cby_windows_path_has_short(const char *path);

#endif
