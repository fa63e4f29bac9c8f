/* confstr(3), and dirhelper(8), which deletes files whose access time is three days old. */
#include "os/temp_dir.h"

#if CBY_DARWIN

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define TEN_YEARS ((time_t)10 * 365 * 24 * 60 * 60)

bool cby_user_temp_dir(char *path, size_t size)
{
    size_t needed = confstr(_CS_DARWIN_USER_TEMP_DIR, path, size);

    return needed > 0 && needed <= size && *path == '/';
}

int cby_keep_from_cleaner(int fd)
{
    const struct timespec times[] = {{.tv_sec = time(NULL) + TEN_YEARS}, {.tv_nsec = UTIME_OMIT}};

    return CBY_RETRY(futimens(fd, times)) == 0 || errno == ENOTSUP ? 0 : -1;
}

#endif
