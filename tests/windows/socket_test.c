/* Every call for sockets and daemons says that Windows has none, and leaves nothing to use. */
#include "support/windows/harness.h"

static const char *const command[] = {"server", NULL};
static cubby_root *root;
static cubby_error *error;

/* Each call starts with its result holding something that it must clear. */
static char *path;
static cubby_wait *wait;
static cubby_server *server;
static int fd;

static void soil(void)
{
    path = (void *)&fd;
    wait = (void *)&fd;
    server = (void *)&fd;
    fd = 0;
}

static void assert_refused(int result)
{
    ck_assert_int_eq(result, -ENOTSUP);
    assert_contains(cubby_error_message(error), "no sockets or daemons on Windows");
    cubby_error_free(&error);
}

#define assert_clears(call, is_clear)                                                              \
    do {                                                                                           \
        soil();                                                                                    \
        assert_refused(call);                                                                      \
        ck_assert(is_clear);                                                                       \
    } while (0)

START_TEST(each_call_is_refused)
{
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    assert_clears(cubby_socket_path(root, "s", &path, &error), path == NULL);
    assert_clears(cubby_socket_log_path(root, "s", &path, &error), path == NULL);
    assert_clears(cubby_socket_listen(root, "s", 0, -1, &server, &error), server == NULL);
    assert_clears(cubby_socket_connect(root, "s", 0, -1, &fd, &error), fd == -1);
    assert_clears(cubby_socket_ensure(root, "s", command, 0, -1, &fd, &error), fd == -1);
    assert_clears(cubby_socket_ensure_with(root, "s", command, 0, NULL, -1, &fd, &error), fd == -1);
    assert_clears(cubby_server_accept(NULL, -1, &fd, &error), fd == -1);
    assert_refused(cubby_socket_stop(root, "s", 0, -1, &error));
    assert_refused(cubby_server_drain(NULL, &error));
    ck_assert_int_eq(count_entries(cubby_root_path(root)), 0);
}
END_TEST

START_TEST(each_wait_is_refused_before_its_first_step)
{
    assert_ok(cubby_root_open("app", NULL, &root, NULL));
    assert_clears(cubby_wait_for_socket(root, "s", NULL, 0, -1, &wait, &error), wait == NULL);
    assert_clears(cubby_wait_for_socket_with(root, "s", command, 0, NULL, -1, &wait, &error),
                  wait == NULL);
    assert_clears(cubby_wait_for_stop(root, "s", 0, -1, &wait, &error), wait == NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_call_is_refused);
    tcase_add_test(tests, each_wait_is_refused_before_its_first_step);
}
