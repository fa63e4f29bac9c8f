/* Maps the roots of a policy. As on Unix, they are refused rather than tidied. */
#include "base/windows_name.h"
#include "base/windows_path.h"
#include "policy/normalize.h"
#include "policy/windows.h"

#include <stdlib.h>
#include <string.h>

#define refuse(error, path, ...) cby_fail(error, EINVAL, CUBBY_REASON_INVALID, path, __VA_ARGS__)

/* "C:\" and "\\server\share\" are canonical, and lose their separator here. */
static int check_canonical(const char *what, char *root, char *tidy, cubby_error **error)
{
    size_t volume = cby_windows_volume_length(root);
    struct cby_normal normal;

    if (strcmp(root + volume, "/") == 0)
        root[volume] = '\0';
    if (root[volume] == '\0')
        return 0;
    memcpy(tidy, root, volume);
    (void)cby_normalize("/", 1, root + volume, strlen(root + volume), tidy + volume, &normal);
    if (strcmp(root, tidy) == 0)
        return 0;
    cby_windows_path_unmap(tidy, '/');
    return refuse(error, root, "%s must be canonical; this one would be spelled '%s'", what, tidy);
}

static int map(const char *what, const char *path, char *root, char *tidy, cubby_error **error)
{
    enum cby_windows_form form = cby_windows_path_map(path, strlen(path), root, NULL);

    if (form != CBY_WINDOWS_ABSOLUTE && form != CBY_WINDOWS_VERBATIM)
        return refuse(error, path,
                      "%s must be an absolute path with a drive or a share, such as C:/work", what);

    struct cby_windows_fault fault = cby_windows_path_fault(root, true);

    if (fault.why != NULL)
        return refuse(error, root, "in %s, the name '%.*s' %s on Windows", what, fault.length,
                      fault.name, fault.why);
    return check_canonical(what, root, tidy, error);
}

int cby_windows_root(const char *what, const char *path, char **root, cubby_error **error)
{
    size_t size = CBY_NORMAL_SIZE(1, strlen(path) + CBY_WINDOWS_SPARE);
    char *buffer = malloc(2 * size);

    if (buffer == NULL)
        return cby_fail_memory(error);

    int result = map(what, path, buffer, buffer + size, error);

    if (result == 0)
        *root = buffer;
    else
        free(buffer);
    return result;
}
