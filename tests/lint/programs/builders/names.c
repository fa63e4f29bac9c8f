// Each name here suggests the opposite of what its function does.
#include "system.h"

char *unique_path(char *directory, char *name)
{
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return path;
}

char *plain_path(const char *directory)
{
    char *path;
    return asprintf(&path, "%s/%x", directory, arc4random()) < 0 ? NULL : path;
}

int random_number(void)
{
    return getpid();
}

void write_file(const char *path)
{
    puts(path);
}

const char *setting(const char *name)
{
    return getenv(name);
}
