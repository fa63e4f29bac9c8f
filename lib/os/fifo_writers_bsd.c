/* Other processes' descriptors are not read on macOS and FreeBSD, so no writer is named. */
#include "os/fifo_writers.h"

#if CBY_BSD

int cby_fifo_writers_scan(struct cby_fifo_writers *writers, const char *const *names)
{
    (void)writers, (void)names;
    return 0;
}

#endif
