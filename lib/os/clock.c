/* Clocks and sleeping. */
#include "os/clock.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};

    (void)clock_gettime(clock, &now);
    return now.tv_sec * CBY_SECOND + now.tv_nsec / 1000;
}

int64_t cby_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t cby_wall_now(void)
{
    return read_clock(CLOCK_REALTIME);
}

int cby_sleep(int fd, int64_t delay)
{
    struct timespec span = {(time_t)(delay / CBY_SECOND), (long)(delay % CBY_SECOND * 1000)};
    struct pollfd watched = {.fd = fd, .events = POLLIN};
    int result = fd < 0 ? nanosleep(&span, NULL)
                        : poll(&watched, 1, (int)((delay + CBY_MILLISECOND - 1) / CBY_MILLISECOND));

    return result < 0 && errno != EINTR ? -1 : 0;
}

void cby_yield(void)
{
    (void)sched_yield();
}
