/* Clocks and sleeping. */
#include "os/clock.h"

#include "os/windows/nt.h"
#include "os/windows/times.h"

#define TICKS_PER_MICROSECOND 10

int64_t cby_now(void)
{
    LARGE_INTEGER count, frequency;

    (void)QueryPerformanceCounter(&count);
    (void)QueryPerformanceFrequency(&frequency);
    return count.QuadPart / frequency.QuadPart * CBY_SECOND +
           count.QuadPart % frequency.QuadPart * CBY_SECOND / frequency.QuadPart;
}

int64_t cby_wall_now(void)
{
    FILETIME now;

    GetSystemTimePreciseAsFileTime(&now);
    return ((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) / TICKS_PER_MICROSECOND -
           CBY_SECONDS_TO_1970 * CBY_SECOND;
}

/* No wait has a descriptor here. */
int cby_sleep(int fd, int64_t delay)
{
    (void)fd;
    Sleep((DWORD)((delay + CBY_MILLISECOND - 1) / CBY_MILLISECOND));
    return 0;
}

void cby_yield(void)
{
    (void)SwitchToThread();
}
