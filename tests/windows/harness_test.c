/* Shows that the harness can tell a failure, and that its children start and end as it says. */
#include "support/windows/harness.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

CHILD(fail_quietly)
{
    ck_assert_ptr_nonnull(freopen("complaint", "w", stderr));
    ck_assert_str_eq(argument, "something else");
}

CHILD(linger)
{
    write_file(argument, "");
    Sleep(INFINITE);
}

START_TEST(a_failed_assertion_is_a_failed_process)
{
    ck_assert_int_eq(wait_child(start_child("fail_quietly", "something")), EXIT_FAILURE);
    ck_assert_int_eq(wait_child(start_child("fail_quietly", "something else")), EXIT_SUCCESS);
}
END_TEST

START_TEST(a_child_shares_the_scratch_directory_and_can_be_killed)
{
    ck_assert_int_eq(count_entries("."), 0);
    ck_assert_str_eq(narrow(_wgetenv(L"CUBBY_PARENT")), scratch_dir());

    HANDLE child = start_child("linger", "caf\xc3\xa9 \xe7\x86\x8a");

    await_file("caf\xc3\xa9 \xe7\x86\x8a");
    ck_assert_int_eq(kill_child(child), KILLED);
    ck_assert_int_eq(count_entries("."), 1);
}
END_TEST

START_TEST(an_open_file_is_counted)
{
    int before = count_descriptors(), fd = _open("file", O_CREAT | O_WRONLY, 0600);

    ck_assert_int_gt(count_descriptors(), before);
    assert_sys(_close(fd));
    ck_assert_int_eq(count_descriptors(), before);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_failed_assertion_is_a_failed_process);
    tcase_add_loop_test(tests, a_child_shares_the_scratch_directory_and_can_be_killed, 0, 2);
    tcase_add_test(tests, an_open_file_is_counted);
}
