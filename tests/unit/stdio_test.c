/*
 * A program may start with descriptors 0 to 2 closed. A lock that took one of those numbers would
 * get the program's output, and would end when a daemon points them at /dev/null.
 */
#include "support/coord.h"

#include <fcntl.h>
#include <unistd.h>

#define KINDS 5

static void close_stdio(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        (void)close(fd);
}

static void assert_stdio_is_closed(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        ck_assert_msg(fcntl(fd, F_GETFD) == -1, "descriptor %d is in use", fd);
}

START_TEST(no_held_lock_is_on_them)
{
    cubby_lock *locks[KINDS];

    close_stdio();

    cubby_root *root = open_root();

    assert_ok(cubby_lock_acquire(root, "exclusive", 0, 0, &locks[0], NULL));
    assert_ok(cubby_lock_acquire(root, "shared", CUBBY_LOCK_SHARED, 0, &locks[1], NULL));
    assert_ok(cubby_lock_slot(root, "slot", 2, 0, 0, &locks[2], NULL));
    assert_ok(cubby_once_begin(root, "once", 0, &locks[3], NULL));
    assert_ok(cubby_lock_file("file", 0, NULL, 0, &locks[4], NULL));
    assert_stdio_is_closed();
    for (int i = 0; i < KINDS; i++)
        assert_ok(cubby_lock_release(&locks[i], NULL));
    cubby_root_close(&root);
}
END_TEST

/* The first waiter has the gate as well as a place in the queue. */
START_TEST(no_waiter_is_on_them)
{
    cubby_wait *first, *second;
    cubby_lock *lock;

    close_stdio();

    cubby_root *root = open_root();

    assert_ok(cubby_lock_acquire(root, "x", CUBBY_LOCK_SHARED, 0, &lock, NULL));
    assert_ok(cubby_wait_for_lock(root, "x", 0, -1, &first, NULL));
    assert_ok(cubby_wait_for_lock(root, "x", 0, -1, &second, NULL));
    step_until_asleep(first);
    step_until_asleep(second);
    assert_stdio_is_closed();
    cubby_wait_close(&second);
    cubby_wait_close(&first);
    assert_ok(cubby_lock_release(&lock, NULL));
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_held_lock_is_on_them);
    tcase_add_test(tests, no_waiter_is_on_them);
}
