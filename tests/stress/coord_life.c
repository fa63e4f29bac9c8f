/*
 * Clients that keep asking a server which comes and goes.
 *   idle      the server leaves whenever it has had no client for a moment; none may be lost
 *   upgrade   each round brings a new version, which must start once; no client may be lost
 *   kill      servers, supervisors and clients are killed amid stops, upgrades and idle exits;
 *             there must never be two servers, and a client must always get an answer again
 *
 * Usage: coord_life idle|upgrade|kill rounds=N activate=0|1 seed=N
 * `coord_life serve` is the server.
 */
#include "support/child.h"
#include "support/race.h"
#include "support/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "life"
#define CLIENTS 6
#define BYSTANDERS 2
#define PATIENCE_MS 60000
#define LONGEST_IDLE_MICROSECONDS 2000
#define SERVER_LIFETIME_SECONDS 120
#define VERSION_VARIABLE "RACE_VERSION"

enum mode {
    IDLE,
    UPGRADE,
    KILL,
};

enum question {
    WHICH_VERSION = 'v',
    DIE = 'd',
};

/* Servers are not forks of the judge, so this is in a file. */
static struct record {
    enum mode mode;
    atomic_int is_over, overlaps, starts, restarts, answers, version, upgraded, supervisor;
} * record;

static cubby_root *root;
static uint64_t flags;
static char program[PATH_MAX];
static volatile sig_atomic_t is_terminated;

static int open_beside_root(const char *name, int more_flags)
{
    char path[PATH_MAX];

    (void)snprintf(path, sizeof(path), "%s.%s", cubby_root_path(root), name);

    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | more_flags, 0600);

    if (fd < 0)
        race_cannot("open a file beside the root");
    return fd;
}

static void map_record(int more_flags)
{
    int fd = open_beside_root("record", more_flags);

    record = mmap(NULL, sizeof(*record), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (record == MAP_FAILED || ftruncate(fd, sizeof(*record)) < 0 || close(fd) < 0)
        race_cannot("map the record");
}

/* ---- The server ---- */

static void note_termination(int signal_number)
{
    is_terminated = signal_number;
}

/* False once a draining server has had its last client. */
static bool answer_one(cubby_server *server, int version)
{
    int client, result = cubby_server_accept(server, 0, &client, NULL);
    char question;

    if (result == -EWOULDBLOCK)
        return true;
    if (result < 0)
        race_broken("cubby_server_accept failed");
    if (client >= 0 && read(client, &question, 1) == 1) {
        if (question == DIE)
            (void)raise(SIGKILL);
        (void)send(client, &version, sizeof(version), MSG_NOSIGNAL);
    }
    return client >= 0 && close(client) == 0;
}

static bool awaits_client(const cubby_server *server, const sigset_t *unblocked)
{
    int listener = cubby_server_fd(server);
    fd_set readable;
    struct timespec idle = {0, 1000L * race_random(LONGEST_IDLE_MICROSECONDS)};

    FD_ZERO(&readable);
    FD_SET(listener, &readable);
    return pselect(listener + 1, &readable, NULL, NULL, record->mode == UPGRADE ? NULL : &idle,
                   unblocked) != 0;
}

/* The witness is a flock that the server and its worker keep until both have ended. */
static int serve(void)
{
    const char *text = getenv(VERSION_VARIABLE);
    int version = text != NULL ? (int)strtol(text, NULL, 10) : 0;
    sigset_t term, unblocked;
    cubby_server *server;

    (void)alarm(SERVER_LIFETIME_SECONDS);
    (void)sigemptyset(&term);
    (void)sigaddset(&term, SIGTERM);
    (void)sigprocmask(SIG_BLOCK, &term, &unblocked);
    (void)signal(SIGTERM, note_termination);
    race_seed((uint64_t)getpid());
    root = race_open_root();
    map_record(0);
    record->overlaps += flock(open_beside_root("witness", 0), LOCK_EX | LOCK_NB) < 0;
    record->starts++;
    record->restarts += atomic_exchange(&record->supervisor, getppid()) == getppid();
    race_dawdle(50);
    race_must(cubby_socket_listen(root, NAME, 0, 0, &server, NULL));

    pid_t worker = record->mode == KILL ? fork_child() : -1;

    if (worker == 0) {
        (void)sigsuspend(&unblocked);
        _exit(0);
    }
    /* ppoll delivers no signal while clients keep it from sleeping. */
    while (!is_terminated && sigpending(&term) == 0 && sigismember(&term, SIGTERM) == 0 &&
           awaits_client(server, &unblocked))
        (void)answer_one(server, version);
    race_dawdle(50);
    race_must(cubby_server_drain(server, NULL));
    while (answer_one(server, version))
        continue;
    race_must(cubby_server_close(&server, NULL));
    /* A worker that was forked after the group's TERM would use up the whole grace. */
    if (worker > 0 && (is_terminated || sigismember(&term, SIGTERM) == 1))
        signal_child(worker, SIGTERM);
    return 0;
}

/* ---- Clients ---- */

/* Closes fd. Gives the server's version, or -1 if it hung up. */
static int ask(int fd, enum question question)
{
    struct pollfd answer = {.fd = fd, .events = POLLIN};
    char byte = (char)question;
    int version = -1;

    if (send(fd, &byte, 1, MSG_NOSIGNAL) == 1) {
        if (poll(&answer, 1, PATIENCE_MS) != 1)
            race_broken("a client was connected to nobody");
        if (read(fd, &version, sizeof(version)) != (ssize_t)sizeof(version))
            version = -1;
    }
    (void)close(fd);
    if (version < 0 && record->mode != KILL)
        race_broken("a client was lost");
    record->answers += version >= 0;
    return version;
}

static void ignore_warning(void *context, cubby_severity severity, const cubby_error *error)
{
    (void)context;
    if (severity == CUBBY_SEVERITY_ERROR || record->mode != KILL)
        race_broken("%s", cubby_error_message(error));
}

/* Version 0 is any. Only kills excuse a failure, and only one that says the start was cut short. */
static void ensure_and_ask(int version, enum question question)
{
    const char *const argv[] = {program, "serve", NULL};
    char variable[32], *digits = variable + sizeof(VERSION_VARIABLE);
    cubby_error *error = NULL;
    cubby_options *options;
    int fd;

    (void)snprintf(variable, sizeof(variable), VERSION_VARIABLE "=%d", version);
    race_must(cubby_options_new(&options, NULL));
    race_must(cubby_options_set_server(options, CUBBY_SERVER_ENV, variable, NULL));
    if (version != 0)
        race_must(cubby_options_set_server(options, CUBBY_SERVER_VERSION, digits, NULL));

    int result =
        cubby_socket_ensure_with(root, NAME, argv, flags, options, PATIENCE_MS, &fd, &error);
    int answer = result == 0 ? ask(fd, question) : -1;

    if (result < 0 && (record->mode != KILL ||
                       (result != -ECHILD && cubby_error_exit_status(error) != 128 + SIGKILL)))
        race_broken("ensure failed: %s", cubby_error_message(error));
    if (version != 0 && answer >= 0 && answer != version)
        race_broken("version %d answered a client of version %d", answer, version);
    cubby_error_free(&error);
    cubby_options_free(&options);
}

static void upgrade_in_each_round(void)
{
    for (int seen = 0; !record->is_over; race_sleep(500)) {
        if (record->version == seen)
            continue;
        ensure_and_ask(++seen, WHICH_VERSION);
        record->upgraded++;
    }
}

/* These are the connections that an upgrade finds queued. */
static void ask_whoever_serves(void)
{
    for (int fd; !record->is_over; race_dawdle(100)) {
        race_must(cubby_socket_connect(root, NAME, 0, PATIENCE_MS, &fd, NULL));
        (void)ask(fd, WHICH_VERSION);
    }
}

static void do_anything(void)
{
    unsigned choice = race_random(16);

    if (choice == 0)
        race_must(cubby_socket_stop(root, NAME, race_random(2) * 1000L, PATIENCE_MS, NULL));
    else
        ensure_and_ask(choice % 2 != 0 ? record->version : 0, choice == 2 ? DIE : WHICH_VERSION);
}

static pid_t fork_client(int index)
{
    unsigned seed = race_random(UINT_MAX);
    pid_t client = race_fork();

    if (client != 0)
        return client;
    race_seed(seed);
    if (record->mode == UPGRADE)
        (index < CLIENTS ? upgrade_in_each_round : ask_whoever_serves)();
    while (!record->is_over) {
        race_sleep(race_random(2 * CLIENTS * LONGEST_IDLE_MICROSECONDS));
        if (record->mode == IDLE)
            ensure_and_ask(0, WHICH_VERSION);
        else
            do_anything();
    }
    _exit(0);
}

/* ---- The judge ---- */

static pid_t clients[CLIENTS + BYSTANDERS];
static int client_count;

static bool is_client(pid_t pid)
{
    for (int i = 0; i < client_count; i++) {
        if (clients[i] == pid)
            return true;
    }
    return false;
}

/* Orphans come to the judge, and so do supervisors. A client that ends early has found a fault. */
static void pause_and_check(long progress)
{
    pid_t ended;

    race_sleep(1000);
    race_expect_progress(progress);
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0) {
        if (is_client(ended))
            race_broken("a client gave up");
    }
    if (record->overlaps != 0)
        race_broken("two servers");
}

static void play_upgrade(int round)
{
    record->version = round;
    while (record->upgraded < round * CLIENTS)
        pause_and_check(record->upgraded);
    if (record->starts != round)
        race_broken("%d starts for %d versions", (int)record->starts, round);
}

static void play_kill(void)
{
    int victim = (int)race_random(CLIENTS), supervisor = record->supervisor;
    siginfo_t unused;

    record->version += race_random(4) == 0;
    if (race_random(2) == 0) {
        signal_child(clients[victim], SIGKILL);
        (void)waitpid(clients[victim], NULL, 0);
        clients[victim] = fork_client(victim);
    } else if (supervisor != 0 &&
               waitid(P_PID, (id_t)supervisor, &unused, WEXITED | WNOHANG | WNOWAIT) == 0) {
        signal_child(supervisor, SIGKILL);
    }
    for (int answers = record->answers; record->answers < answers + 2;)
        pause_and_check(record->answers);
}

/* On macOS and FreeBSD the library counts on orphans being reaped at once, as init does. */
static void reap_like_init(void)
{
    const char *system = getenv("CUBBY_TEST_SYSTEM");

    if (system == NULL || *system == '\0')
        return;
    (void)signal(SIGCHLD, SIG_IGN);
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
}

/* Orphans are reaped meanwhile, since a client may be waiting for a server that is one. */
static void reap_clients(void)
{
    siginfo_t ended;

    for (int left = client_count; left > 0;) {
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) < 0)
            race_cannot("wait for a child");
        if (is_client(ended.si_pid)) {
            race_reap(ended.si_pid);
            left--;
        } else {
            (void)waitpid(ended.si_pid, NULL, 0);
        }
    }
}

static void finish(void)
{
    cubby_report *report;

    record->is_over = true;
    reap_clients();
    reap_like_init();
    race_must(cubby_socket_stop(root, NAME, PATIENCE_MS, PATIENCE_MS, NULL));
    (void)alarm(PATIENCE_MS / 1000);
    while (wait(NULL) > 0)
        continue;
    if (record->mode == KILL) {
        race_must(cubby_root_clean(root, 0, &report, NULL));
        cubby_report_free(&report);
    }
    race_remove(root, NAME ".log");
    race_close_empty_root(&root);
}

static void play(enum mode mode, int rounds)
{
    cubby_options *options;

    if (getenv("CUBBY_PARENT") == NULL || (adopt_orphans() < 0 && errno != ENOSYS))
        race_cannot("prepare the rounds");
    race_must(cubby_options_new(&options, NULL));
    cubby_options_set_reporter(options, ignore_warning, NULL);
    race_must(cubby_root_open("race", options, &root, NULL));
    cubby_options_free(&options);
    map_record(O_TRUNC);
    record->mode = mode;
    for (; client_count < CLIENTS + (mode == UPGRADE ? BYSTANDERS : 0); client_count++)
        clients[client_count] = fork_client(client_count);
    while (mode == IDLE && record->starts <= rounds)
        pause_and_check(record->starts);
    for (int round = 1; mode != IDLE && round <= rounds; round++) {
        if (mode == UPGRADE)
            play_upgrade(round);
        else
            play_kill();
    }
    finish();
    printf("%d servers, one at a time (%d were restarts), gave %d answers%s\n", (int)record->starts,
           (int)record->restarts, (int)record->answers, mode != KILL ? " and lost no client" : "");
}

int main(int argc, char **argv)
{
    static const char *const modes[] = {[IDLE] = "idle", [UPGRADE] = "upgrade", [KILL] = "kill"};

    cubby_supervise(argc, argv);
    /* A server skips the leak check at exit. That check stops it with ptrace, and would wait for
     * ever once the SIGCONT of a stop request had discarded its SIGSTOP. */
    if (argc == 2 && strcmp(argv[1], "serve") == 0)
        _exit(serve());
    if (realpath(argv[0], program) == NULL)
        race_cannot("find this program");
    race_seed((uint64_t)race_setting(argv, "seed"));
    flags = race_setting(argv, "activate") != 0 ? CUBBY_SOCKET_ACTIVATE : 0;
    for (enum mode mode = IDLE; argc > 1 && mode <= KILL; mode++) {
        if (strcmp(argv[1], modes[mode]) == 0) {
            play(mode, (int)race_setting(argv, "rounds"));
            return 0;
        }
    }
    (void)fprintf(stderr, "usage: coord_life idle|upgrade|kill rounds=N activate=0|1 seed=N\n");
    return 2;
}
