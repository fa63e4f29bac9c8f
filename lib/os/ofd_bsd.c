/*
 * macOS and FreeBSD keep flocks and record locks in one list, and Windows locks no directory, so
 * record locks are not used.
 */
#include "os/ofd.h"

#if CBY_BSD || CBY_WINDOWS

int cby_ofd_set(int fd, int64_t byte)
{
    (void)fd, (void)byte;
    return cby_unsupported();
}

int cby_ofd_clear(int fd, int64_t byte)
{
    return cby_ofd_set(fd, byte);
}

int cby_ofd_test(int fd, int64_t byte)
{
    return cby_ofd_set(fd, byte);
}

int cby_ofd_find(int fd, int64_t first, int64_t last, int64_t *byte)
{
    *byte = last;
    return cby_ofd_set(fd, first);
}

#endif
