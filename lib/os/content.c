/* Finding holes with lseek(2). */
#include "os/content.h"

#include <unistd.h>

int cby_find_data(int fd, off_t offset, off_t *start, off_t *end)
{
#ifdef SEEK_DATA
    *start = CBY_RETRY(lseek(fd, offset, SEEK_DATA));
    *end = *start < 0 ? -1 : CBY_RETRY(lseek(fd, *start, SEEK_HOLE));
    if (*end >= 0)
        return 0;
    return errno == EINVAL || errno == ENOTSUP || errno == ENOTTY ? cby_unsupported() : -1;
#else
    (void)fd, (void)offset, (void)start, (void)end;
    return cby_unsupported();
#endif
}

off_t cby_find_end(int fd)
{
    return CBY_RETRY(lseek(fd, 0, SEEK_END));
}
