/* Sockets. Faults strike the supervisor and the server before its exec too. */
#include "fault/scenario.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* Generous: a fault that makes a start time out is a bug. */
#define START_TIMEOUT_MS 20000
#define SERVER_LIFETIME_SECONDS 60

static cubby_root *root;
static cubby_server *server;
static const char *name = "s";

/* Ends after the first client that sends a byte, which it echoes. A restart then ends at once. */
int serve(void)
{
    char byte;

    if (access("served", F_OK) == 0)
        return 0;
    (void)alarm(SERVER_LIFETIME_SECONDS);
    root = open_root();
    MUST(cubby_socket_listen(root, name, 0, 0, &server, NULL));
    for (int client;; MUST(close(client))) {
        MUST(cubby_server_accept(server, -1, &client, NULL));
        if (read(client, &byte, 1) == 1)
            return mkdir("served", 0700) != 0 || write(client, &byte, 1) != 1 ||
                   cubby_server_close(&server, NULL) != 0;
    }
}

static void listen_without_faults(void)
{
    MUST(cubby_socket_listen(root, name, 0, 0, &server, NULL));
}

/* The name can be served again, which also clears away what a failure left. */
static void expect_vacant(const char *entries)
{
    listen_without_faults();
    MUST(cubby_server_close(&server, NULL));
    close_root(&root, entries);
}

static bool reaches(int client, int accepted)
{
    char byte;

    return send(client, "x", 1, MSG_NOSIGNAL) == 1 && read(accepted, &byte, 1) == 1;
}

static void converse(void)
{
    int client = -1, accepted = -1;

    INSIST(server == NULL, cubby_socket_listen, root, name, 0, 0, &server);
    /* A failure on one side may leave a connection that the other side has to drop. */
    for (int tries = 0; !reaches(client, accepted); tries++) {
        EXPECT(tries < 2);
        (void)close(client);
        (void)close(accepted);
        accepted = -1;
        if (!TRY(cubby_socket_connect, root, name, 0, 0, &client)) {
            EXPECT(client == -1);
            if (cubby_server_accept(server, 0, &accepted, NULL) != 0)
                continue;
        } else if (!TRY(cubby_server_accept, server, 0, &accepted)) {
            EXPECT(accepted == -1);
            (void)!cubby_server_accept(server, 0, &accepted, NULL);
        }
    }
    MUST(close(client) | close(accepted));
    if (TRY(cubby_server_close, &server))
        expect_tree("app", "");
    EXPECT(server == NULL);
    expect_vacant("");
}

static void short_path(void)
{
    char *path;

    root = open_root();
    INSIST(path == NULL, cubby_socket_path, root, name, &path);
    EXPECT(same(path, here("app/s.sock")));
    fault_free(path);
    converse();
}

static void long_path(void)
{
    root = open_root();
    name = strdup(text("%0*d", CUBBY_NAME_MAX, 0));
    converse();
}

void die_serving(cubby_root *served, const char *served_name)
{
    pid_t child = fork();
    cubby_server *doomed;
    int status;

    if (child == 0)
        _exit(-cubby_socket_listen(served, served_name, 0, 0, &doomed, NULL));
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void after_death(void)
{
    int client;

    root = open_root();
    INSIST_ON(-ENOENT, client == -1, cubby_socket_connect, root, name, 0, 0, &client);
    die_serving(root, name);
    MUST(chmod("app/s.sock", 0));
    INSIST_ON(-ECONNREFUSED, client == -1, cubby_socket_connect, root, name, 0, 0, &client);
    INSIST(server == NULL, cubby_socket_listen, root, name, 0, 0, &server);
    MUST(cubby_server_close(&server, NULL));
    close_root(&root, "");
}

static void taken_then_deleted(void)
{
    cubby_server *second;
    int client;

    root = open_root();
    listen_without_faults();
    INSIST_ON(-EWOULDBLOCK, second == NULL, cubby_socket_listen, root, name, 0, 0, &second);
    MUST(unlink("app/s.sock"));
    INSIST_ON(-ESTALE, client == -1, cubby_socket_connect, root, name, 0, 0, &client);
    (void)TRY_FOR(-ESTALE, cubby_server_close, &server);
    expect_vacant("");
}

static void connect_and_leave(void)
{
    int client;

    MUST(cubby_socket_connect(root, name, 0, 0, &client, NULL));
    MUST(close(client));
}

static void waiting(void)
{
    int fd;

    root = open_root();
    pretend.during_sleep = listen_without_faults;
    INSIST(fd == -1, cubby_socket_connect, root, name, 0, -1, &fd);
    MUST(close(fd));
    MUST(cubby_server_close(&server, NULL));
    listen_without_faults();
    INSIST_ON(-EWOULDBLOCK, fd == -1, cubby_server_accept, server, 0, &fd);
    do {
        EXPECT(fd == -1);
        pretend.during_sleep = connect_and_leave;
    } while (!TRY(cubby_server_accept, server, -1, &fd));
    MUST(close(fd));
    MUST(cubby_server_close(&server, NULL));
    close_root(&root, "");
}

/* What the library detaches becomes our child, so that we can wait for its end. */
static void start_as_reaper(void)
{
    MUST(prctl(PR_SET_CHILD_SUBREAPER, 1));
    root = open_root();
}

static void await_descendants(void)
{
    cubby_report *report;

    while (wait(NULL) > 0)
        continue;
    judge_children(content_of("app/s.log"));
    /* A supervisor that has logged a fault may have left its entries. */
    if (strstr(content_of("app/s.log"), ": cannot ") != NULL) {
        MUST(cubby_root_clean(root, 0, &report, NULL));
        cubby_report_free(&report);
    }
    expect_vacant(text("s.log=%s", content_of("app/s.log")));
}

/* A second server would never be told to end, and the run would hang. */
static void stop_server(int client)
{
    char byte;

    EXPECT((send(client, "x", 1, MSG_NOSIGNAL) == 1 && read(client, &byte, 1) == 1) ||
           cleanup_failed());
    MUST(close(client));
    await_descendants();
}

static void ensure(void)
{
    const char *const argv[] = {program_path, "--serve", NULL};
    int client;

    start_as_reaper();
    INSIST(client == -1, cubby_socket_ensure, root, name, argv, 0, START_TIMEOUT_MS, &client);
    stop_server(client);
}

static void activate_in_event_loop(void)
{
    const char *const argv[] = {program_path, "--serve", NULL};
    cubby_wait *wait;
    int client = -1;

    start_as_reaper();
    while (client < 0) {
        INSIST(wait == NULL, cubby_wait_for_socket, root, name, argv, CUBBY_SOCKET_ACTIVATE,
               START_TIMEOUT_MS, &wait);

        bool connected = TRY(finish_wait, wait);

        client = cubby_wait_take_connection(wait);
        EXPECT(connected == (client >= 0));
        cubby_wait_close(&wait);
    }
    stop_server(client);
}

static void failed_start(void)
{
    const char *const argv[] = {"/nonexistent/server", NULL};
    int client;

    start_as_reaper();
    INSIST_ON(-ENOENT, client == -1, cubby_socket_ensure, root, name, argv, 0, START_TIMEOUT_MS,
              &client);
    await_descendants();
}

static void drain(void)
{
    int client, accepted;

    root = open_root();
    listen_without_faults();
    MUST(cubby_socket_connect(root, name, 0, 0, &client, NULL));
    (void)TRY(cubby_server_drain, server);
    INSIST(accepted == -1, cubby_server_accept, server, -1, &accepted);
    EXPECT(accepted == -1 ? record->outcome == REPORTED : reaches(client, accepted));
    MUST(close(client) | (accepted >= 0 ? close(accepted) : 0));
    INSIST(accepted == -1, cubby_server_accept, server, -1, &accepted);
    EXPECT(accepted == -1);
    MUST(cubby_server_close(&server, NULL));
    expect_vacant("");
}

/* The supervisor is this program, run afresh, and so has no faults of its own. */
static cubby_options *start_version_one(const char *const *argv)
{
    cubby_options *options;
    int client;

    start_as_reaper();
    MUST(cubby_options_new(&options, NULL));
    MUST(cubby_options_set_server(options, CUBBY_SERVER_SUPERVISOR, program_path, NULL));
    MUST(cubby_options_set_server(options, CUBBY_SERVER_VERSION, "1", NULL));
    MUST(cubby_socket_ensure_with(root, name, argv, CUBBY_SOCKET_ACTIVATE, options, -1, &client,
                                  NULL));
    MUST(close(client));
    return options;
}

static void upgrade(void)
{
    const char *const argv[] = {program_path, "--serve", NULL};
    const uint64_t flags = CUBBY_SOCKET_ACTIVATE | CUBBY_SOCKET_LINGER;
    cubby_options *options = start_version_one(argv);
    cubby_wait *wait;
    int client = -1;

    INSIST(true, cubby_options_set_server, options, CUBBY_SERVER_VERSION, "2");
    INSIST(true, cubby_options_set_server, options, CUBBY_SERVER_ENV, "A=1");
    INSIST(wait == NULL, cubby_wait_for_socket_with, root, name, argv, 0, options, 0, &wait);
    cubby_wait_close(&wait);
    for (int i = 0; i < 2; i++) {
        INSIST(client == -1, cubby_socket_ensure_with, root, name, argv, flags, options,
               START_TIMEOUT_MS, &client);
        MUST(close(client));
    }
    cubby_options_free(&options);
    MUST(cubby_socket_stop(root, name, 0, -1, NULL));
    EXPECT(strstr(content_of("app/s.log"), "version 1, replaced by version 2") != NULL);
    await_descendants();
}

static int count_runs(int *runs, cubby_error **error)
{
    cubby_report *report;
    int result = cubby_root_status(root, &report, error), code = errno;

    *runs = 0;
    for (const cubby_item *item; (item = cubby_report_next(report)) != NULL;) {
        *runs += cubby_report_run(report) != NULL;
        note_item(item->error, item->detail);
    }
    cubby_report_free(&report);
    errno = code;
    return result;
}

static void stop(void)
{
    const char *const argv[] = {program_path, "--serve", NULL};
    cubby_options *options = start_version_one(argv);
    cubby_wait *wait;
    char *path;
    int runs;

    cubby_options_free(&options);
    make_tree("proc/");
    INSIST(true, count_runs, &runs);
    EXPECT(runs == 1);
    INSIST(wait == NULL, cubby_wait_for_stop, root, name, 0, 0, &wait);
    cubby_wait_close(&wait);
    for (int i = 0; i < 2; i++)
        INSIST(true, cubby_socket_stop, root, name, START_TIMEOUT_MS, -1);
    INSIST(path == NULL, cubby_socket_log_path, root, name, &path);
    EXPECT(same(path, here("app/s.log")));
    fault_free(path);
    INSIST(true, count_runs, &runs);
    EXPECT(runs == 1);
    await_descendants();
}

const struct scenario socket_scenarios[] = {
    {"socket-short-path", short_path, 0, NULL},
    {"socket-long-path", long_path, 0, NULL},
    {"socket-after-death", after_death, 0, NULL},
    {"socket-taken-then-deleted", taken_then_deleted, 0, NULL},
    {"socket-waiting", waiting, 0, NULL},
    {"socket-ensure", ensure, SLOW, NULL},
    {"socket-activate", activate_in_event_loop, SLOW, NULL},
    {"socket-failed-start", failed_start, SLOW, NULL},
    {"socket-drain", drain, 0, NULL},
    {"socket-upgrade", upgrade, SLOW, NULL},
    {"socket-stop", stop, SLOW, NULL},
    {NULL, NULL, 0, NULL},
};
