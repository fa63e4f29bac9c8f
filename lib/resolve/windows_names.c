/* Refuses paths with names that would mean something else on Windows. */
#include "resolve/windows_names.h"

#include "base/windows_name.h"

int cby_windows_names_check(const cubby_dir *dir, const char *path, cubby_error **error)
{
    if (!CBY_WINDOWS && (dir->flags & CUBBY_OPTION_PORTABLE_NAMES) == 0)
        return 0;

    struct cby_windows_fault fault = cby_windows_path_fault(path, false);

    if (fault.why == NULL)
        return 0;
    return cby_dir_fail(error, EINVAL, CUBBY_REASON_UNPORTABLE, dir, path,
                        "the name '%.*s' %s on Windows", fault.length, fault.name, fault.why);
}
