/*
 * Rounds of processes that all start at once, and must end up with one initialisation or one
 * server between them.
 *
 * Usage: coord_start once|listen|ensure|activate rounds=N seed=N
 * `coord_start serve` is the server that ensure and activate start.
 */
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
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "service"
#define STARTERS 20
#define PATIENCE_MS 60000
#define DAWDLE_PERCENT 50
/* The pid of the process that runs the rounds. A server does not outlive it. */
#define JUDGE_VARIABLE "RACE_JUDGE"

static struct record {
    atomic_int finished;
    atomic_int attempts, busy, successes;
    atomic_int server; /* the process that serves, or that the first starter reached */
} * record;

static cubby_root *root;
static char program[PATH_MAX];
static long round_number;
static bool gets_orphans;
static const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = NAME ".sock"};

/* Replaces unlinkat for the library, and delays the removal of a socket that was found stale. */
int unlinkat(int fd, const char *name, int flag)
{
    static int (*real)(int, const char *, int);

    if (real == NULL)
        real = race_replaced_function("unlinkat");
    race_dawdle(DAWDLE_PERCENT);
    return real(fd, name, flag);
}

static void agree_on_server(pid_t server)
{
    int first = 0;

    if (!atomic_compare_exchange_strong(&record->server, &first, server) && first != server)
        race_broken("two servers");
}

/* ---- Run-once ---- */

/* In each round the first few attempts fail or are killed. */
static int doomed_attempts(void)
{
    return (int)(round_number % 4);
}

static void attempt_initialisation(cubby_lock *turn)
{
    int earlier = record->attempts++;
    bool after_a_kill = earlier > 0 && earlier % 2 == 0;

    if (record->busy++ != 0 || record->successes != 0)
        race_broken("two initialisations");
    if (cubby_lock_owner_died(turn) != after_a_kill)
        race_broken("a wrong report of the last attempt's death");
    race_dawdle(100);
    record->busy--;
    if (earlier >= doomed_attempts()) {
        record->successes++;
        race_must(cubby_once_commit(&turn, NULL));
    } else if (earlier % 2 == 0) {
        race_must(cubby_lock_release(&turn, NULL));
    } else {
        (void)raise(SIGKILL);
    }
}

static void start_once(void)
{
    for (;;) {
        cubby_lock *turn;

        race_must(cubby_once_begin(root, NAME, PATIENCE_MS, &turn, NULL));
        if (turn == NULL)
            break;
        attempt_initialisation(turn);
    }
    if (record->successes != 1)
        race_broken("a starter went on before the work was done");
}

static void judge_once(int killed)
{
    if (record->attempts != doomed_attempts() + 1 || killed != doomed_attempts() / 2)
        race_broken("%d attempts at the initialisation", (int)record->attempts);
    race_remove(root, NAME ".done");
}

/* ---- Listening ---- */

static void leave_stale_socket(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    if (fd < 0 || bind(fd, (const struct sockaddr *)&address, sizeof(address)) < 0 || close(fd) < 0)
        race_cannot("leave a stale socket");
}

/* The winner serves until all have tried. In every other round it is then killed. */
static void start_listen(void)
{
    cubby_server *server;
    int result = cubby_socket_listen(root, NAME, 0, 0, &server, NULL), client, accepted;

    if (result == 0)
        agree_on_server(getpid());
    else if (result != -EWOULDBLOCK)
        race_broken("cubby_socket_listen failed");
    record->finished++;
    if (result != 0)
        return;
    while (record->finished < STARTERS) {
        race_expect_progress(record->finished);
        race_sleep(500);
    }
    race_must(cubby_socket_connect(root, NAME, 0, 0, &client, NULL));
    race_must(cubby_server_accept(server, 0, &accepted, NULL));
    if (round_number % 2 != 0)
        (void)raise(SIGKILL);
    race_must(cubby_server_close(&server, NULL));
}

static void judge_listen(int killed)
{
    if (record->server == 0 || killed != round_number % 2)
        race_broken("no server");
    if (killed == 0)
        leave_stale_socket();
}

/* ---- Ensuring ---- */

/* The server writes a byte to its log as it starts, and tells each starter its process id. */
static int serve(void)
{
    const char *judge = getenv(JUDGE_VARIABLE);
    pid_t me = getpid();
    cubby_server *server;

    if (judge == NULL || write(STDOUT_FILENO, "\n", 1) != 1)
        race_cannot("begin to serve");
    root = race_open_root();
    race_must(cubby_socket_listen(root, NAME, 0, 0, &server, NULL));
    for (pid_t judge_pid = (pid_t)strtol(judge, NULL, 10); getpgid(judge_pid) >= 0;) {
        int client, result = cubby_server_accept(server, 200, &client, NULL);

        if (result == 0) {
            if (peer_pid(client) == judge_pid)
                (void)raise(SIGKILL);
            (void)send(client, &me, sizeof(me), MSG_NOSIGNAL);
            (void)close(client);
        } else if (result != -ETIMEDOUT) {
            race_broken("cubby_server_accept failed");
        }
    }
    _exit(1);
}

static void reach_server(uint64_t flags)
{
    const char *const argv[] = {program, "serve", NULL};
    struct pollfd answer = {.events = POLLIN};
    pid_t server;

    race_must(cubby_socket_ensure(root, NAME, argv, flags, PATIENCE_MS, &answer.fd, NULL));
    if (poll(&answer, 1, PATIENCE_MS) != 1 ||
        read(answer.fd, &server, sizeof(server)) != (ssize_t)sizeof(server))
        race_broken("the server did not answer");
    agree_on_server(server);
}

static void start_ensure(void)
{
    reach_server(0);
}

static void start_activate(void)
{
    reach_server(CUBBY_SOCKET_ACTIVATE);
}

/* The server is not the judge's child to signal, so it kills itself when the judge connects. */
static void end_server(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    if (fd < 0 || connect(fd, (const struct sockaddr *)&address, sizeof(address)) < 0)
        race_broken("the server did not answer the judge");
    /* macOS tells the server who we are only while we are connected. */
    (void)!read(fd, &(char){0}, 1);
    if (close(fd) < 0)
        race_cannot("close a socket");
}

/* It waits until every supervisor has tidied up: for the orphans themselves, where it gets them. */
static void judge_ensure(int killed)
{
    struct stat log;

    if (killed != 0 || record->server == 0 || stat(NAME ".log", &log) < 0)
        race_broken("no server");
    if (log.st_size != 1)
        race_broken("two servers were started, or one complained");
    end_server();
    while (wait(NULL) > 0)
        continue;
    while (!gets_orphans && access(NAME ".server", F_OK) == 0)
        race_sleep(500);
    race_remove(root, NAME ".log");
    if (round_number % 2 == 0)
        leave_stale_socket();
}

/* ---- Rounds ---- */

static const struct contest {
    const char *name;
    void (*start)(void);
    void (*judge)(int killed);
    bool is_for_socket;
} contests[] = {
    {"once", start_once, judge_once, false},
    {"listen", start_listen, judge_listen, true},
    {"ensure", start_ensure, judge_ensure, true},
    {"activate", start_activate, judge_ensure, true},
};

/* Starters block on the pipe, so that closing it releases them all at once. */
static pid_t fork_starter(const struct contest *contest, const int barrier[2])
{
    unsigned seed = race_random(UINT_MAX);
    pid_t starter = race_fork();
    char byte;

    if (starter != 0)
        return starter;
    race_seed(seed);
    if (close(barrier[1]) < 0 || read(barrier[0], &byte, 1) != 0)
        race_cannot("wait for the start");
    contest->start();
    _exit(0);
}

/* Returns 1 for a starter that killed itself. */
static int reap_starter(pid_t starter)
{
    siginfo_t status;

    if (waitid(P_PID, (id_t)starter, &status, WEXITED | WNOWAIT) < 0)
        race_cannot("wait for a starter");
    if (status.si_code == CLD_KILLED && status.si_status == SIGKILL)
        return waitpid(starter, NULL, 0) == starter;
    race_reap(starter);
    return 0;
}

static void play_round(const struct contest *contest)
{
    pid_t starters[STARTERS];
    int barrier[2], killed = 0;

    (void)alarm(3 * PATIENCE_MS / 1000);
    *record = (struct record){0};
    if (pipe(barrier) < 0)
        race_cannot("make a pipe");
    for (int i = 0; i < STARTERS; i++)
        starters[i] = fork_starter(contest, barrier);
    if (close(barrier[0]) < 0 || close(barrier[1]) < 0)
        race_cannot("start the round");
    for (int i = 0; i < STARTERS; i++)
        killed += reap_starter(starters[i]);
    contest->judge(killed);
}

/* A server that comes and goes takes with it whatever the last one left. */
static void serve_briefly(void)
{
    cubby_server *server;

    race_must(cubby_socket_listen(root, NAME, 0, 0, &server, NULL));
    race_must(cubby_server_close(&server, NULL));
}

static void play(const struct contest *contest, long rounds)
{
    char judge[sizeof("-2147483648")];

    (void)snprintf(judge, sizeof(judge), "%d", (int)getpid());
    record = race_share(sizeof(*record));
    root = race_open_root();
    gets_orphans = adopt_orphans() == 0;
    if (setenv(JUDGE_VARIABLE, judge, 1) < 0 || chdir(cubby_root_path(root)) < 0)
        race_cannot("prepare the rounds");
    if (contest->is_for_socket)
        leave_stale_socket();
    for (round_number = 0; round_number < rounds; round_number++)
        play_round(contest);
    if (contest->start == start_listen || (contest->is_for_socket && rounds % 2 != 0))
        serve_briefly();
    race_close_empty_root(&root);
    printf("%ld rounds of %d starters, one %s each\n", rounds, STARTERS,
           contest->is_for_socket ? "server" : "initialisation");
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "serve") == 0)
        return serve();
    if (realpath(argv[0], program) == NULL)
        race_cannot("find this program");
    race_seed((uint64_t)race_setting(argv, "seed"));
    for (size_t i = 0; argc > 1 && i < sizeof(contests) / sizeof(*contests); i++) {
        if (strcmp(argv[1], contests[i].name) == 0) {
            play(&contests[i], race_setting(argv, "rounds"));
            return 0;
        }
    }
    (void)fprintf(stderr, "usage: coord_start once|listen|ensure|activate rounds=N seed=N\n");
    return 2;
}
