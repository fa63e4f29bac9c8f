/* The rules of locks.c. */
#include "bsd-rules/self.h"

#include <sys/file.h>

/* Returns the type as the call left it, or -1. */
static int control(int fd, int command, short type)
{
    struct flock range = {.l_type = type, .l_start = 7, .l_len = 1};

    return fcntl(fd, command, &range) < 0 ? -1 : range.l_type;
}

/* What another process is told of the working directory. */
static int seen_by_child(void)
{
    pid_t child = fork_child();

    if (child == 0)
        _exit(control(open(".", O_RDONLY), F_GETLK, F_WRLCK));
    return wait_for_child(child);
}

START_TEST(own_flock_blocks_a_record_lock)
{
    int fd = open_or_fail(".", O_RDONLY);

    assert_sys(flock(fd, LOCK_EX));
    assert_fails(control(fd, F_SETLK, F_RDLCK), EAGAIN);
    assert_sys(flock(fd, LOCK_SH));
    assert_sys(control(fd, F_SETLK, F_RDLCK));
}
END_TEST

START_TEST(own_record_lock_blocks_a_flock)
{
    int fd = open_or_fail(".", O_RDONLY);

    assert_sys(control(fd, F_SETLK, F_RDLCK));
    assert_fails(flock(fd, LOCK_EX | LOCK_NB), EWOULDBLOCK);
    assert_sys(flock(fd, LOCK_SH | LOCK_NB));
}
END_TEST

START_TEST(only_darwin_has_ofd_locks_and_a_flock_blocks_them)
{
    int fd = open_or_fail(".", O_RDONLY), ofd_setlk = 37;

    assert_sys(flock(fd, LOCK_EX));
    assert_fails(control(fd, ofd_setlk, F_RDLCK), DARWIN ? EAGAIN : EINVAL);
}
END_TEST

START_TEST(a_flock_is_seen_until_its_last_close)
{
    int fd = open_or_fail(".", O_RDONLY), copy = dup(fd);

    assert_sys(flock(fd, LOCK_EX));
    ck_assert_int_eq(seen_by_child(), F_WRLCK);
    assert_sys(flock(fd, LOCK_UN));
    ck_assert_int_eq(seen_by_child(), F_UNLCK);
    assert_sys(flock(fd, LOCK_SH));
    assert_sys(close(fd));
    ck_assert_int_eq(seen_by_child(), F_RDLCK);
    ck_assert_int_eq(control(copy, F_GETLK, F_RDLCK), F_UNLCK);
    assert_sys(close(copy));
    ck_assert_int_eq(seen_by_child(), F_UNLCK);
}
END_TEST

START_TEST(any_close_ends_a_record_lock)
{
    assert_sys(control(open_or_fail(".", O_RDONLY), F_SETLK, F_RDLCK));
    ck_assert_int_eq(seen_by_child(), F_RDLCK);
    assert_sys(close(open_or_fail(".", O_RDONLY)));
    ck_assert_int_eq(seen_by_child(), F_UNLCK);
}
END_TEST

START_TEST(flocks_exclude_each_other_through_write_only_descriptors)
{
    int first = open_or_fail("file", O_WRONLY | O_CREAT), second = open_or_fail("file", O_WRONLY);

    assert_sys(flock(first, LOCK_SH | LOCK_NB));
    assert_sys(flock(second, LOCK_SH | LOCK_NB));
    assert_fails(flock(second, LOCK_EX | LOCK_NB), EWOULDBLOCK);
}
END_TEST

START_TEST(darwin_locks_no_fifo)
{
    assert_sys(mkfifo("fifo", 0600));

    int fd = open_or_fail("fifo", O_RDWR);

    assert_fails(flock(fd, LOCK_EX), ENOTSUP);
    assert_fails(control(fd, F_SETLK, F_RDLCK), ENOTSUP);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, own_flock_blocks_a_record_lock);
    tcase_add_test(tests, own_record_lock_blocks_a_flock);
    tcase_add_test(tests, only_darwin_has_ofd_locks_and_a_flock_blocks_them);
    tcase_add_test(tests, a_flock_is_seen_until_its_last_close);
    tcase_add_test(tests, any_close_ends_a_record_lock);
    tcase_add_test(tests, flocks_exclude_each_other_through_write_only_descriptors);
    if (DARWIN)
        tcase_add_test(tests, darwin_locks_no_fifo);
}
