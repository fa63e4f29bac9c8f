/* For the unit tests of the root and what is in it. */
#ifndef TESTS_COORD_H
#define TESTS_COORD_H

#include "os/system.h"
#include "support/harness.h"

/* The root of "app". in_root gives its path. */
cubby_root *open_root(void);

/* Checks a failed call's result against its error, and frees that. */
void assert_failure(int result, cubby_error **error, int code, cubby_reason reason);

/* Whether the wait's descriptor asks for a step right now. */
bool is_stirred(const cubby_wait *wait);

/* Asserts what is_stirred says, except on Windows, where every wait sleeps for its delay. */
#define assert_stirred(wait, expected)                                                             \
    ck_assert(CBY_WINDOWS ? cubby_wait_fd(wait) == -1 : is_stirred(wait) == (expected))

/* Steps until the wait sleeps on a descriptor. */
void step_until_asleep(cubby_wait *wait);

#endif
