/* Windows counts time in ticks of 100 ns since 1601. */
#ifndef CBY_OS_WINDOWS_TIMES_H
#define CBY_OS_WINDOWS_TIMES_H

#include <stdint.h>

#define CBY_TICKS_PER_SECOND INT64_C(10000000)
#define CBY_NANOSECONDS_PER_TICK 100
#define CBY_SECONDS_TO_1970 INT64_C(11644473600)

#endif
