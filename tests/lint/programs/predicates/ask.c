// Helpers that answer yes or no.
#include "system.h"

bool vacant(const char *name)
{
    return access(name, F_OK) != 0;
}

bool served(const char *name)
{
    char real[PATH_MAX];
    return realpath(name, real) && strncmp(real, "/srv/", 5) == 0;
}

bool starts_with(const char *path, const char *directory)
{
    size_t length = strlen(directory);
    return strncmp(path, directory, length) == 0 && strchr("/", path[length]);
}

bool opens_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}
