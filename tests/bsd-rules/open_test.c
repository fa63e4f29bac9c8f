/* The rules of open.c. */
#include "bsd-rules/self.h"

#define MOST_RACES 10000

START_TEST(a_link_and_a_socket_have_their_own_errors)
{
    assert_sys(symlink(".", "link"));
    assert_sys(mknod("socket", S_IFSOCK | 0600, 0));
    assert_fails(open("link", O_RDONLY | O_NOFOLLOW), DARWIN ? ELOOP : EMLINK);
    assert_fails(open("link", O_RDONLY | O_NOFOLLOW | O_DIRECTORY), DARWIN ? ENOTDIR : EMLINK);
    assert_fails(open("socket", O_RDONLY), EOPNOTSUPP);
}
END_TEST

START_TEST(o_search_needs_only_search_permission)
{
    drop_root();
    assert_sys(mkdir("searchable", 0100));
    assert_sys(mkdir("readable", 0400));
    assert_sys(open("searchable", BSD_O_SEARCH | O_DIRECTORY));
    assert_fails(open("readable", BSD_O_SEARCH | O_DIRECTORY), EACCES);
}
END_TEST

START_TEST(a_new_file_is_not_sticky)
{
    assert_sys(open("file", O_WRONLY | O_CREAT, 01600));
    ck_assert_uint_eq(mode_of("file"), 0600);
}
END_TEST

START_TEST(dev_fd_shares_the_offset_or_is_missing)
{
    int fd = open_or_fail("file", O_RDWR | O_CREAT);

    assert_sys(write(fd, "abc", 3));
    if (DARWIN)
        ck_assert_int_eq(lseek(open_or_fail(text("/dev/fd/%d", fd), O_RDONLY), 0, SEEK_CUR), 3);
    else
        assert_fails(open(text("/dev/fd/%d", fd), O_RDONLY), ENOENT);
}
END_TEST

static bool loses_race(int dir, const char *name)
{
    int fd = openat(dir, name, O_WRONLY | O_CREAT, 0600);

    return fd < 0 ? errno == ENOENT : close(fd) < 0;
}

START_TEST(darwin_fails_the_loser_of_a_race_to_create)
{
    int dir = open_or_fail(".", O_RDONLY), losers = 0;

    for (int i = 0; i < MOST_RACES && losers == 0; i++) {
        const char *name = text("%d", i);
        pid_t child = fork_child();

        if (child == 0)
            _exit(loses_race(dir, name));
        losers = loses_race(dir, name);
        losers += wait_for_child(child);
        ck_assert(!loses_race(dir, name));
    }
    ck_assert_int_eq(losers, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_link_and_a_socket_have_their_own_errors);
    tcase_add_test(tests, o_search_needs_only_search_permission);
    tcase_add_test(tests, a_new_file_is_not_sticky);
    tcase_add_test(tests, dev_fd_shares_the_offset_or_is_missing);
    if (DARWIN)
        tcase_add_test(tests, darwin_fails_the_loser_of_a_race_to_create);
}
