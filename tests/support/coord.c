/* Steps that the tests of coordination share. */
#include "support/coord.h"

#include <poll.h>

cubby_root *open_root(void)
{
    cubby_root *root;

    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    return root;
}

void assert_failure(int result, cubby_error **error, int code, cubby_reason reason)
{
    ck_assert_msg(result == -code, "got %d, not -%d: %s", result, code,
                  cubby_error_message(*error));
    ck_assert_int_eq(cubby_error_errno(*error), code);
    ck_assert_str_eq(cubby_reason_name(cubby_error_reason(*error)), cubby_reason_name(reason));
    cubby_error_free(error);
}

bool is_stirred(const cubby_wait *wait)
{
    struct pollfd watched = {.fd = cubby_wait_fd(wait), .events = POLLIN};

    ck_assert_int_ge(watched.fd, 0);
    return poll(&watched, 1, 0) == 1;
}

void step_until_asleep(cubby_wait *wait)
{
    for (int steps = 0; steps == 0 || (steps < 10 && cubby_wait_fd(wait) < 0); steps++)
        ck_assert_int_eq(cubby_wait_step(wait, NULL), -EINPROGRESS);
    assert_stirred(wait, false);
}
