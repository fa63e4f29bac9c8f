/* Draining, a removed root, and which program becomes a server's supervisor. */
#include "support/child.h"
#include "support/coord.h"

#include "daemon/command.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define STRANGER 61002
#define LARGE (80 << 20)

static char warning[1024];

START_TEST(a_drain_serves_the_queue_and_takes_no_more)
{
    cubby_root *root = open_root();
    cubby_error *error = NULL;
    cubby_server *server, *second;
    int clients[3], fd;
    char byte;

    assert_ok(cubby_socket_listen(root, "x", 0, 0, &server, NULL));
    for (int i = 0; i < 3; i++)
        assert_ok(cubby_socket_connect(root, "x", 0, 0, &clients[i], NULL));
    assert_ok(cubby_server_drain(server, NULL));
    assert_ok(cubby_server_drain(server, NULL));
    assert_failure(cubby_socket_connect(root, "x", 0, 0, &fd, &error), &error, ENOENT,
                   CUBBY_REASON_SYSTEM);
    ck_assert_int_eq(cubby_socket_listen(root, "x", 0, 0, &second, NULL), -EWOULDBLOCK);
    for (int i = 0; i < 3; i++) {
        assert_ok(cubby_server_accept(server, -1, &fd, NULL));
        ck_assert_int_eq(write(fd, "!", 1), 1);
        ck_assert_int_eq(read(clients[i], &byte, 1), 1);
    }
    for (int i = 0; i < 2; i++) {
        assert_ok(cubby_server_accept(server, -1, &fd, NULL));
        ck_assert_int_eq(fd, -1);
    }
    assert_ok(cubby_server_close(&server, NULL));
    ck_assert_int_eq(count_entries("app"), 0);
    cubby_root_close(&root);
}
END_TEST

START_TEST(accept_learns_that_the_root_was_removed)
{
    cubby_root *root = open_root();
    cubby_error *error = NULL;
    cubby_server *server;
    int fd;

    assert_ok(cubby_socket_listen(root, "x", 0, 0, &server, NULL));

    pid_t remover = fork_child();

    if (remover == 0) {
        (void)execlp("sh", "sh", "-c", "sleep 0.1; rm -r app", NULL);
        _exit(1);
    }
    assert_failure(cubby_server_accept(server, -1, &fd, &error), &error, ESTALE,
                   CUBBY_REASON_STALE);
    assert_ok(wait_for_child(remover));
    assert_failure(cubby_server_close(&server, &error), &error, ESTALE, CUBBY_REASON_STALE);
    cubby_root_close(&root);
}
END_TEST

static void keep_warning(void *context, cubby_severity severity, const cubby_error *error)
{
    (void)context;
    ck_assert_int_eq(severity, CUBBY_SEVERITY_WARNING);
    (void)snprintf(warning, sizeof(warning), "%s", cubby_error_message(error));
}

/* A script that leaves a mark and fails. With the stamp, it passes for this version's command. */
static void make_command(const char *stamp)
{
    assert_sys(mkdir("bin", 0755));

    int fd = open("bin/cubby", O_WRONLY | O_CREAT | O_CLOEXEC, 0755);

    ck_assert_int_gt(dprintf(fd, "#!/bin/sh\n: >ran\nexit 2\n%s%c", stamp, '\0'), 0);
    assert_sys(close(fd));
}

/* Whatever becomes of the command, the server must start. */
static void start_and_stop(void)
{
    const char *const argv[] = {"sleep", "60", NULL};
    cubby_options *options;
    cubby_root *root;
    int fd;

    assert_ok(cubby_options_new(&options, NULL));
    assert_ok(cubby_options_set_flags(options, CUBBY_OPTION_STRICT, NULL));
    assert_ok(cubby_options_set_parent(options, scratch_dir(), NULL));
    cubby_options_set_reporter(options, keep_warning, NULL);
    assert_ok(cubby_options_set_server(options, CUBBY_SERVER_SUPERVISOR,
                                       text("%s/bin/cubby", scratch_dir()), NULL));
    assert_ok(cubby_root_open("app", options, &root, NULL));
    assert_ok(
        cubby_socket_ensure_with(root, "x", argv, CUBBY_SOCKET_ACTIVATE, options, -1, &fd, NULL));
    assert_ok(cubby_socket_stop(root, "x", 0, -1, NULL));
    cubby_options_free(&options);
    cubby_root_close(&root);
}

static void grow(void)
{
    void *memory = mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    ck_assert_ptr_ne(memory, MAP_FAILED);
    memset(memory, 1, LARGE);
}

START_TEST(a_command_of_this_version_is_tried_even_if_it_has_lost_its_mode)
{
    make_command(CBY_SUPERVISE_OPTION);
    assert_sys(chmod("bin/cubby", 0644));
    start_and_stop();
    ck_assert(exists("ran"));
    ck_assert_str_eq(warning, "");
}
END_TEST

START_TEST(a_command_of_another_version_is_not_run_and_only_a_large_caller_is_told)
{
    make_command(CBY_SUPERVISE_OPTION "1");
    start_and_stop();
    ck_assert_str_eq(warning, "");
    grow();
    start_and_stop();
    assert_contains(warning, "is not version " CUBBY_VERSION);
    ck_assert(!exists("ran"));
}
END_TEST

START_TEST(a_command_that_others_can_write_is_not_run)
{
    make_command(CBY_SUPERVISE_OPTION);
    assert_sys(chmod(_i == 0 ? "bin" : "bin/cubby", 0757));
    start_and_stop();
    ck_assert(!exists("ran"));
}
END_TEST

START_TEST(another_users_command_is_not_run)
{
    make_command(CBY_SUPERVISE_OPTION);
    assert_sys(chown("bin", STRANGER, 0));
    start_and_stop();
    ck_assert(!exists("ran"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_drain_serves_the_queue_and_takes_no_more);
    tcase_add_test(tests, accept_learns_that_the_root_was_removed);
    tcase_add_test(tests, a_command_of_this_version_is_tried_even_if_it_has_lost_its_mode);
    tcase_add_test(tests, a_command_of_another_version_is_not_run_and_only_a_large_caller_is_told);
    tcase_add_loop_test(tests, a_command_that_others_can_write_is_not_run, 0, 2);
    add_root_test(tests, another_users_command_is_not_run, "a second uid");
}
