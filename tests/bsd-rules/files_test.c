/* The rules of files.c. */
#include "bsd-rules/self.h"

START_TEST(only_chmod_makes_a_directory_sticky)
{
    drop_root();
    assert_sys(mkdirat(AT_FDCWD, "dir", 01700));
    ck_assert_uint_eq(mode_of("dir"), 0700);
    assert_sys(fchmod(open_or_fail("dir", O_RDONLY), 01700));
    ck_assert_uint_eq(mode_of("dir"), 01700);
}
END_TEST

START_TEST(freebsd_refuses_a_sticky_file)
{
    drop_root();
    assert_fails(fchmod(open_or_fail("file", O_RDWR | O_CREAT), 01600), DARWIN ? 0 : BSD_EFTYPE);
    assert_fails(fchmodat(AT_FDCWD, "file", 01600, 0), DARWIN ? 0 : BSD_EFTYPE);
}
END_TEST

START_TEST(unlinking_a_directory_is_eperm)
{
    assert_sys(mkdir("dir", 0700));
    assert_fails(unlinkat(AT_FDCWD, "dir", 0), EPERM);
}
END_TEST

START_TEST(an_exclusive_rename_replaces_nothing)
{
    write_file("a", "");
    write_file("b", "");
    assert_fails(renameatx_np(AT_FDCWD, "a", AT_FDCWD, "b", BSD_RENAME_EXCL), EEXIST);
    assert_sys(renameatx_np(AT_FDCWD, "a", AT_FDCWD, "c", BSD_RENAME_EXCL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_chmod_makes_a_directory_sticky);
    tcase_add_test(tests, freebsd_refuses_a_sticky_file);
    tcase_add_test(tests, unlinking_a_directory_is_eperm);
    tcase_add_test(tests, an_exclusive_rename_replaces_nothing);
}
