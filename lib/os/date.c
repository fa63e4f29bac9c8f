/* gmtime_r takes a lock, which a forked copy of a threaded program may never get. */
#include "os/date.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#define DAY 86400

static unsigned days_in(unsigned year, unsigned month)
{
    static const unsigned char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

    return days[month] + (month == 1 && is_leap ? 1U : 0U);
}

void cby_date_now(char date[static CBY_DATE_SIZE])
{
    struct timespec now = {0};
    unsigned year = 1970, month = 0;

    (void)clock_gettime(CLOCK_REALTIME, &now);

    unsigned day = (unsigned)(now.tv_sec / DAY), second = (unsigned)(now.tv_sec % DAY);

    while (day >= days_in(year, month)) {
        day -= days_in(year, month);
        month = (month + 1) % 12;
        year += month == 0;
    }
    (void)snprintf(date, CBY_DATE_SIZE, "%04u-%02u-%02uT%02u:%02u:%02uZ", year % 10000, month + 1,
                   (day + 1) % 100, second / 3600 % 100, second / 60 % 60, second % 60);
}
