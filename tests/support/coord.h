/* For the unit tests of the root and what is in it. */
#ifndef TESTS_COORD_H
#define TESTS_COORD_H

#include "support/harness.h"

/* The root of "app", which is ./app. */
cubby_root *open_root(void);

/* Checks a failed call's result against its error, and frees that. */
void assert_failure(int result, cubby_error **error, int code, cubby_reason reason);

/* Whether the wait's descriptor asks for a step right now. */
bool is_stirred(const cubby_wait *wait);

/* Steps until the wait sleeps on a descriptor. */
void step_until_asleep(cubby_wait *wait);

#endif
