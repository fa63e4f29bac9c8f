/* Splits, joins and compares path names. */
#include "path.h"

#include "alloc.h"
#include "compare.h"

#include <string.h>

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash != NULL ? slash + 1 : path;
}

bool path_ascend(char *path)
{
    char *slash = strrchr(path, '/');

    if (slash == NULL || equal(path, "/"))
        return false;
    slash[slash == path ? 1 : 0] = '\0';
    return true;
}

char *path_join(const char *directory, const char *path)
{
    if (path[0] == '/')
        return copy(path);
    return format("%s%s%s", directory, ends_with(directory, "/") ? "" : "/", path);
}

char *path_canonical(const char *path)
{
    char *real = realpath(path, NULL);

    return real != NULL ? real : copy(path);
}

const char *path_beneath(const char *directory, const char *path)
{
    size_t length = equal(directory, "/") ? 0 : strlen(directory);

    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}
