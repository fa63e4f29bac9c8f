/* Refuses paths with names that would mean something else on Windows. */
#include "resolve/windows_names.h"

#include "base/windows_name.h"

#include <string.h>

int cby_windows_names_check(const cubby_dir *dir, const char *path, cubby_error **error)
{
    if ((dir->flags & CUBBY_OPTION_PORTABLE_NAMES) == 0 || strcmp(path, ".") == 0)
        return 0;
    for (const char *name = path; *name != '\0'; name += *name == '/') {
        size_t length = strcspn(name, "/");
        const char *fault = cby_windows_name_fault(name, length);

        if (fault != NULL)
            return cby_dir_fail(error, EINVAL, CUBBY_REASON_UNPORTABLE, dir, path,
                                "the name '%.*s' %s on Windows", (int)length, name, fault);
        name += length;
    }
    return 0;
}
