/* Deadlines and sleeping. Times are microseconds on the monotonic clock. */
#ifndef CBY_OS_CLOCK_H
#define CBY_OS_CLOCK_H

#include <stdint.h>

#define CBY_MILLISECOND INT64_C(1000)
#define CBY_SECOND INT64_C(1000000)
#define CBY_NEVER INT64_MAX

int64_t cby_now(void);

/* Microseconds since 1970. That clock can jump, but every process and namespace shares it. */
int64_t cby_wall_now(void);

/* CBY_NEVER for -1, and for a timeout too long to count. */
static inline int64_t cby_deadline_after(int64_t timeout_ms)
{
    if (timeout_ms < 0 || timeout_ms > CBY_NEVER / 2 / CBY_MILLISECOND)
        return CBY_NEVER;
    return cby_now() + timeout_ms * CBY_MILLISECOND;
}

/* Sleeps until fd (if not -1) has an event, the delay has passed or a signal comes. */
int cby_sleep(int fd, int64_t delay);

/* Lets another process run, without sleeping. */
void cby_yield(void);

#endif
