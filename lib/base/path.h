/* Paths on their way in from a caller, and out to one. Only on Windows do they change. */
#ifndef CBY_BASE_PATH_H
#define CBY_BASE_PATH_H

#include "base/windows_path.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

/* A malloc'ed copy that starts with a slash if, and only if, path is absolute. NULL without memory.
 */
static inline char *cby_path_import(const char *path)
{
    if (!CBY_WINDOWS)
        return strdup(path);

    size_t size = strlen(path) + CBY_WINDOWS_SPARE;
    char *copy = malloc(size);

    if (copy != NULL) {
        enum cby_windows_form form = cby_windows_path_map(path, strlen(path), copy, NULL);

        /* \a and \\.\a are not absolute, so they keep their backslash. */
        if (*copy == '/' && form != CBY_WINDOWS_ABSOLUTE && form != CBY_WINDOWS_VERBATIM)
            *copy = '\\';
    }
    return copy;
}

/* Respells an absolute path as the system's own tools do. */
static inline void cby_path_export(char *path)
{
    if (CBY_WINDOWS)
        cby_windows_path_unmap(path, '\\');
}

/* The same for a message, in which every backslash would be doubled. */
static inline void cby_path_for_message(char *path)
{
    if (CBY_WINDOWS)
        cby_windows_path_unmap(path, '/');
}

#endif
