/* The rules of poll.c. */
#include "bsd-rules/self.h"

#include <poll.h>

static int ready(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 5);
}

START_TEST(darwin_reports_a_fifos_bytes_but_not_its_end)
{
    char byte;

    assert_sys(mkfifo("fifo", 0600));

    int writer = open_or_fail("fifo", O_RDWR), reader = open_or_fail("fifo", O_RDONLY | O_NONBLOCK);

    ck_assert_int_eq(ready(reader), 0);
    assert_sys(write(writer, "x", 1));
    assert_sys(close(writer));
    ck_assert_int_eq(ready(reader), 1);
    ck_assert_int_eq(read(reader, &byte, 1), 1);
    ck_assert_int_eq(ready(reader), DARWIN ? 0 : 1);
    ck_assert_int_eq(read(reader, &byte, 1), 0);
}
END_TEST

START_TEST(the_end_of_a_pipe_is_reported)
{
    int ends[2];

    assert_sys(pipe(ends));
    assert_sys(close(ends[1]));
    ck_assert_int_eq(ready(ends[0]), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, darwin_reports_a_fifos_bytes_but_not_its_end);
    tcase_add_test(tests, the_end_of_a_pipe_is_reported);
}
