#include "system.h"

int make_private(const char *directory)
{
    struct stat st;
    if (mkdir(directory, 0700) != 0 && errno != EEXIST)
        return -1;
    if (lstat(directory, &st) != 0 || st.st_uid != getuid())
        return -1;
    return 0;
}

void work(void)
{
    fopen("/tmp/app/log", "w");
    fopen("/tmp/other/log", "w"); // warn
}

void on_exit_too(void)
{
    fopen("/tmp/app/last", "w");
}

void never_called(void)
{
    fopen("/tmp/app/stray", "w"); // warn
}
