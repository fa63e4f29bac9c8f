/* Listening and connecting through the C interface. */
#include "support/child.h"
#include "support/coord.h"

#include "os/socket.h"
#include "support/seccomp_filter.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define STRANGER 61002

static cubby_server *serve(cubby_root *root, const char *name)
{
    cubby_server *server;

    assert_ok(cubby_socket_listen(root, name, 0, 0, &server, NULL));
    return server;
}

static void assert_reachable(cubby_root *root, const char *name, cubby_server *server)
{
    int client, peer;
    char byte = 0;

    assert_ok(cubby_socket_connect(root, name, 0, 0, &client, NULL));
    assert_ok(cubby_server_accept(server, -1, &peer, NULL));
    ck_assert_int_eq(fcntl(client, F_GETFD) & fcntl(peer, F_GETFD), FD_CLOEXEC);
    ck_assert_int_eq((fcntl(client, F_GETFL) | fcntl(peer, F_GETFL)) & O_NONBLOCK, 0);
    ck_assert_int_eq(write(client, "!", 1), 1);
    ck_assert_int_eq(read(peer, &byte, 1), 1);
    ck_assert_int_eq(byte, '!');
    assert_sys(close(client));
    assert_sys(close(peer));
}

static void check_one_server(const char *name)
{
    cubby_root *root = open_root();
    cubby_error *error = NULL;
    cubby_server *second;
    int fd;

    (void)umask(0777);
    assert_failure(cubby_socket_connect(root, name, 0, 0, &fd, &error), &error, ENOENT,
                   CUBBY_REASON_SYSTEM);
    ck_assert_int_eq(cubby_socket_connect(root, name, 0, 5, &fd, NULL), -ETIMEDOUT);

    cubby_server *server = serve(root, name);

    ck_assert_uint_eq(mode_of(text("app/%s.sock", name)), 0600);
    ck_assert_int_eq(cubby_socket_listen(root, name, 0, 0, &second, NULL), -EWOULDBLOCK);
    ck_assert_int_eq(cubby_server_accept(server, 0, &fd, NULL), -EWOULDBLOCK);
    assert_reachable(root, name, server);
    assert_ok(cubby_server_close(&server, NULL));
    ck_assert_int_eq(count_entries("app"), 0);
    cubby_root_close(&root);
}

static void check_recovery(const char *name)
{
    cubby_root *root = open_root();
    cubby_error *error = NULL;
    pid_t child = fork_child();
    int fd;

    if (child == 0 && serve(root, name) != NULL)
        (void)raise(SIGKILL);
    ck_assert_int_eq(wait_for_child(child), 128 + SIGKILL);
    assert_failure(cubby_socket_connect(root, name, 0, 0, &fd, &error), &error, ECONNREFUSED,
                   CUBBY_REASON_SYSTEM);

    cubby_server *server = serve(root, name);

    assert_reachable(root, name, server);
    assert_ok(cubby_server_close(&server, NULL));
    ck_assert_int_eq(count_entries("app"), 0);
    cubby_root_close(&root);
}

/* A short name, and two that make the path too long. The last fills macOS's sun_path. */
static const int lengths[] = {1, 76, 98};

START_TEST(a_name_has_one_server_whatever_the_length_of_its_path)
{
    check_one_server(text("%0*d", lengths[_i], 0));
}
END_TEST

START_TEST(a_dead_servers_socket_is_recovered)
{
    check_recovery(text("%0*d", lengths[_i], 0));
}
END_TEST

START_TEST(a_name_may_alone_be_longer_than_an_address)
{
    /* The second time as on NFS and 9p, whose rename cannot refuse to replace. */
    ck_assert(_i == 0 || refuse_call("renameat2", EINVAL));
    check_one_server(text("%0*d", CUBBY_NAME_MAX, 0));
    check_recovery(text("%0*d", CUBBY_NAME_MAX, 0));
}
END_TEST

START_TEST(a_full_queue_is_busy_and_not_dead)
{
    cubby_root *root = open_root();
    int listener = cby_unix_bind("app/x.sock"), fd;
    cubby_server *server;

    assert_sys(listen(listener, 1));
    while (cby_unix_connect("app/x.sock") >= 0)
        continue;
    ck_assert_int_eq(cubby_socket_connect(root, "x", 0, 0, &fd, NULL), -EWOULDBLOCK);
    ck_assert_int_eq(cubby_socket_listen(root, "x", 0, 0, &server, NULL), -EWOULDBLOCK);
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_connection_does_not_pass_for_a_listener)
{
    int listener = cby_unix_bind("x");

    assert_sys(listen(listener, 1));
    ck_assert(cby_unix_listens(listener));

    int client = cby_unix_connect("x");

    assert_sys(client);
    ck_assert(!cby_unix_listens(client));
}
END_TEST

START_TEST(a_server_that_holds_no_lock_is_not_displaced)
{
    cubby_root *root = open_root();
    int foreign = cby_unix_bind("app/x.sock");
    cubby_server *server;

    assert_sys(listen(foreign, 1));
    ck_assert_int_eq(cubby_socket_listen(root, "x", 0, 0, &server, NULL), -EWOULDBLOCK);
    ck_assert(exists("app/x.sock"));
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_deleted_socket_is_stale_at_both_ends)
{
    cubby_root *root = open_root();
    cubby_server *server = serve(root, "x");
    cubby_error *error = NULL;
    int fd;

    assert_sys(unlink("app/x.sock"));
    assert_failure(cubby_socket_connect(root, "x", 0, 0, &fd, &error), &error, ESTALE,
                   CUBBY_REASON_STALE);
    assert_failure(cubby_server_close(&server, &error), &error, ESTALE, CUBBY_REASON_STALE);
    ck_assert_int_eq(count_entries("app"), 0);
    cubby_root_close(&root);
}
END_TEST

/* Only root can get past a 0700 directory, so root plays the stranger. */
START_TEST(another_users_client_is_dropped)
{
    cubby_error *error = NULL;
    int fd;

    assert_sys(chown(".", STRANGER, STRANGER));
    assert_sys(seteuid(STRANGER));

    cubby_root *root = open_root();
    cubby_server *server = serve(root, "x");

    assert_sys(seteuid(0));
    assert_sys(cby_unix_connect("app/x.sock"));
    assert_sys(seteuid(STRANGER));
    assert_failure(cubby_server_accept(server, -1, &fd, &error), &error, EACCES, CUBBY_REASON_PEER);
    ck_assert_int_eq(fd, -1);
    assert_reachable(root, "x", server);
    assert_ok(cubby_server_close(&server, NULL));
    cubby_root_close(&root);
    assert_sys(seteuid(0));
    become_user(0);
}
END_TEST

START_TEST(another_users_server_is_refused)
{
    cubby_root *root = open_root();
    int listener = cby_unix_bind("app/x.sock"), fd;
    cubby_error *error = NULL;
    pid_t child = fork_child();

    if (child == 0)
        _exit(setuid(STRANGER) < 0 || listen(listener, 1) < 0);
    assert_ok(wait_for_child(child));
    assert_failure(cubby_socket_connect(root, "x", 0, 0, &fd, &error), &error, EACCES,
                   CUBBY_REASON_PEER);
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_failed_start_gives_the_status_and_leaves_no_child)
{
    const char *const argv[] = {"sh", "-c", "exit 3", NULL};
    cubby_root *root = open_root();
    int before = count_descriptors(), fd;
    cubby_error *error = NULL;
    int result = cubby_socket_ensure(root, "x", argv, 0, -1, &fd, &error);

    ck_assert_int_eq(cubby_error_exit_status(error), 3);
    assert_failure(result, &error, ECONNREFUSED, CUBBY_REASON_SERVER);
    assert_failure(cubby_socket_ensure(root, "x", NULL, 0, -1, &fd, &error), &error, EINVAL,
                   CUBBY_REASON_INVALID);
    ck_assert_int_eq(count_descriptors(), before);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_name_has_one_server_whatever_the_length_of_its_path, 0,
                        COUNT(lengths));
    tcase_add_loop_test(tests, a_dead_servers_socket_is_recovered, 0, COUNT(lengths));
    tcase_add_loop_test(tests, a_name_may_alone_be_longer_than_an_address, 0, 2);
    tcase_add_test(tests, a_full_queue_is_busy_and_not_dead);
    tcase_add_test(tests, a_connection_does_not_pass_for_a_listener);
    tcase_add_test(tests, a_server_that_holds_no_lock_is_not_displaced);
    tcase_add_test(tests, a_deleted_socket_is_stale_at_both_ends);
    add_root_test(tests, another_users_client_is_dropped, "a second uid");
    add_root_test(tests, another_users_server_is_refused, "a second uid");
    tcase_add_test(tests, a_failed_start_gives_the_status_and_leaves_no_child);
}
