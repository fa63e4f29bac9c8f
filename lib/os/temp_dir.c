/* Only macOS has a temporary directory for each user. */
#include "os/temp_dir.h"

#if !CBY_DARWIN

bool cby_user_temp_dir(char *path, size_t size)
{
    if (size > 0)
        *path = '\0';
    return false;
}

int cby_keep_from_cleaner(int fd)
{
    (void)fd;
    return 0;
}

#endif
