/* Nameless spill files. */
#include "support/coord.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Whoever is handed the descriptor must not be able to make the content outlive it. */
START_TEST(a_nameless_spill_cannot_be_given_a_name)
{
    cubby_root *root = open_root();
    int fd;

    assert_ok(cubby_spill_open(root, &fd, NULL));

    const char *path = text("/proc/self/fd/%d", fd);

    assert_sys(access(path, F_OK));

    int result = linkat(AT_FDCWD, path, AT_FDCWD, "app/kept", AT_SYMLINK_FOLLOW), cause = errno;

    ck_assert_int_eq(result, -1);
    ck_assert_int_eq(cause, ENOENT);
    ck_assert_int_eq(count_entries("app"), 0);
    assert_sys(close(fd));
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_nameless_spill_cannot_be_given_a_name);
}
