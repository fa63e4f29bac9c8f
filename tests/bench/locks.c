/* The rows that time one lock at a time. Agents do the locking; agent.c lists their orders. */
#include "support/bench_compare.h"
#include "support/child.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_ENTRANTS 5
#define LOOPS 1000
/* Long enough for a waiter to have gone to sleep. */
#define SETTLE_US 1000
#define FILELOCK_POLL_US 50000

#define IN_C(kind)                                                                                 \
    {                                                                                              \
        setting("AGENT"), kind                                                                     \
    }
#define IN_PYTHON(module, place)                                                                   \
    {                                                                                              \
        setting("PYTHON"), setting("AGENT_PY"), module, setting(place)                             \
    }
#define IN_NODE(kind)                                                                              \
    {                                                                                              \
        setting("NODE"), setting("AGENT_MJS"), kind                                                \
    }

struct agent {
    pid_t pid;
    FILE *orders, *answers;
};

struct entrant {
    const char *name;
    char *argv[5];
    double target;
};

struct pair {
    char *const *argv;
    struct agent holder, waiter;
    long turns;
};

static void start(struct agent *agent, char *const *argv)
{
    posix_spawn_file_actions_t actions;
    int in[2], out[2];

    MUST(pipe2(in, O_CLOEXEC) == 0 && pipe2(out, O_CLOEXEC) == 0);
    MUST(posix_spawn_file_actions_init(&actions) == 0);
    MUST(posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO) == 0);
    MUST(posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO) == 0);
    MUST(posix_spawnp(&agent->pid, argv[0], &actions, NULL, argv, environ) == 0);
    MUST(posix_spawn_file_actions_destroy(&actions) == 0);
    MUST(close(in[0]) == 0 && close(out[1]) == 0);
    agent->orders = fdopen(in[1], "w");
    agent->answers = fdopen(out[0], "r");
    MUST(agent->orders != NULL && agent->answers != NULL);
}

/* Gives the wait status. */
static int stop(struct agent *agent)
{
    int status = 0;

    if (agent->pid != 0) {
        MUST(fclose(agent->orders) == 0 && fclose(agent->answers) == 0);
        MUST(waitpid(agent->pid, &status, 0) == agent->pid);
    }
    agent->pid = 0;
    return status;
}

static void tell(struct pair *pair, struct agent *agent, const char *order, long number)
{
    if (agent->pid == 0)
        start(agent, pair->argv);
    MUST(fprintf(agent->orders, "%s %ld\n", order, number) > 0 && fflush(agent->orders) == 0);
}

static double hear(struct agent *agent)
{
    char line[64];

    MUST(fgets(line, sizeof(line), agent->answers) != NULL);
    return strtod(line, NULL);
}

static double ask(struct pair *pair, struct agent *agent, const char *order, long number)
{
    tell(pair, agent, order, number);
    return hear(agent);
}

static double sample_loop(void *context)
{
    struct pair *pair = context;

    return ask(pair, &pair->holder, "loop", LOOPS);
}

static void line_up(struct pair *pair)
{
    (void)ask(pair, &pair->holder, "take", 0);
    tell(pair, &pair->waiter, "take", 0);
}

static void dismiss_waiter(struct pair *pair)
{
    tell(pair, &pair->waiter, "leave", 0);
    (void)ask(pair, &pair->waiter, "when", 0);
}

static double hand_off_after(struct pair *pair, long hold_us)
{
    line_up(pair);
    tell(pair, &pair->holder, "leave", hold_us);

    double taken_at = hear(&pair->waiter);
    double left_at = ask(pair, &pair->holder, "when", 0);

    MUST(taken_at > left_at);
    dismiss_waiter(pair);
    return taken_at - left_at;
}

static double sample_hand_off(void *pair)
{
    return hand_off_after(pair, SETTLE_US);
}

/* Node takes longer to go to sleep. */
static double sample_slow_hand_off(void *pair)
{
    return hand_off_after(pair, 5L * SETTLE_US);
}

/* Releases fall evenly over filelock's polling interval, in the same order for every entrant. */
static double sample_late_hand_off(void *context)
{
    const long golden_section = FILELOCK_POLL_US * 618L / 1000;
    struct pair *pair = context;

    return hand_off_after(pair, SETTLE_US + pair->turns++ * golden_section % FILELOCK_POLL_US);
}

static double sample_recovery(void *context)
{
    struct pair *pair = context;

    line_up(pair);
    sleep_us(SETTLE_US);

    double killed_at = now_ns();

    signal_child(pair->holder.pid, SIGKILL);

    double taken_at = hear(&pair->waiter);

    MUST(taken_at > killed_at && stop(&pair->holder) == SIGKILL);
    dismiss_waiter(pair);
    return taken_at - killed_at;
}

/* entrants ends with an empty one. */
static void race(const char *title, int rounds, double (*sample)(void *),
                 const struct entrant *entrants)
{
    struct contestant contestants[MOST_ENTRANTS] = {0};
    struct pair pairs[MOST_ENTRANTS];
    size_t count = 0;

    for (const struct entrant *entrant = entrants; entrant->name != NULL; entrant++, count++) {
        MUST(count < MOST_ENTRANTS);
        pairs[count] = (struct pair){.argv = entrant->argv};
        contestants[count] =
            (struct contestant){entrant->name, sample, &pairs[count], entrant->target};
    }
    compare(title, rounds, contestants, count);
    for (size_t i = 0; i < count; i++)
        MUST(stop(&pairs[i].holder) == 0 && stop(&pairs[i].waiter) == 0);
}

static void uncontended(double target)
{
    race("lock and release, uncontended", 101, sample_loop,
         (struct entrant[]){{"cubby", IN_C("cubby"), 0},
                            {"mkdir+rmdir", IN_C("mkdir"), target},
                            {"open+flock+close", IN_C("flock"), 0},
                            {"liblockfile", IN_C("liblockfile"), 0},
                            {0}});
}

static void in_memory(void)
{
    uncontended(4.0);
}

static void on_disk(void)
{
    uncontended(1.5);
}

static void on_a_file(void)
{
    race("lock and release a file, uncontended", 101, sample_loop,
         (struct entrant[]){{"cubby_lock_file", IN_C("cubby-file"), 0},
                            {"open+flock+close", IN_C("flock"), 1.5},
                            {"with fstat, lstat and LOCK_UN", IN_C("flock-checked"), 0},
                            {0}});
}

static void slot(void)
{
    race("take and release a slot, uncontended", 101, sample_loop,
         (struct entrant[]){{"cubby_lock_slot", IN_C("cubby-slot"), 0},
                            {"cubby_lock_acquire", IN_C("cubby"), 0},
                            {0}});
}

static void hand_off(void)
{
    race("hand-off after 1 ms", 2001, sample_hand_off,
         (struct entrant[]){{"cubby, with a deadline", IN_C("cubby"), 0},
                            {"blocking flock(2)", IN_C("flock"), 4.0},
                            {0}});
}

static void polled_hand_off(void)
{
    race("hand-off after 1 to 51 ms", 101, sample_late_hand_off,
         (struct entrant[]){
             {"cubby from Python", IN_PYTHON("cubby", "CUBBY_PY"), 0},
             {"Debian's filelock", IN_PYTHON("filelock", "DEBIAN_FILELOCK"), 1.0 / 50},
             {"conda-forge's filelock", IN_PYTHON("filelock", "CURRENT_FILELOCK"), 1.0 / 50},
             {0}});
}

static void node_hand_off(void)
{
    race("hand-off in Node after 5 ms", 1001, sample_slow_hand_off,
         (struct entrant[]){
             {"cubby", IN_NODE("cubby"), 0},
             {"cubby 0.1",
              {setting("NODE"), setting("AGENT_MJS"), "cubby", setting("FIRST_BINDING")},
              1.5},
             {0}});
}

static void recovery(void)
{
    race("recovery after kill -9", 2001, sample_recovery,
         (struct entrant[]){{"cubby, with a deadline", IN_C("cubby"), 0},
                            {"blocking flock(2)", IN_C("flock"), 1.3},
                            {0}});
}

static void python(void)
{
    race("lock and release from Python", 101, sample_loop,
         (struct entrant[]){
             {"cubby", IN_PYTHON("cubby", "CUBBY_PY"), 0},
             {"Debian's filelock", IN_PYTHON("filelock", "DEBIAN_FILELOCK"), 1.0 / 2},
             {"conda-forge's filelock", IN_PYTHON("filelock", "CURRENT_FILELOCK"), 1.0 / 2},
             {0}});
}

static void python_file(void)
{
    race(
        "lock and release a file from Python", 101, sample_loop,
        (struct entrant[]){{"cubby.lock_file", IN_PYTHON("cubby-file", "CUBBY_PY"), 0},
                           {"Debian's filelock", IN_PYTHON("filelock", "DEBIAN_FILELOCK"), 1},
                           {"conda-forge's filelock", IN_PYTHON("filelock", "CURRENT_FILELOCK"), 1},
                           {0}});
}

static void node(void)
{
    race("lock and release from Node, with promises", 41, sample_loop,
         (struct entrant[]){{"cubby", IN_NODE("cubby"), 0},
                            {"proper-lockfile", IN_NODE("proper-lockfile"), 1.0 / 2},
                            {0}});
    race("lock and release from Node, synchronous", 41, sample_loop,
         (struct entrant[]){{"cubby", IN_NODE("cubby-sync"), 0},
                            {"proper-lockfile", IN_NODE("proper-lockfile-sync"), 1.0 / 2},
                            {0}});
}

int main(int argc, char **argv)
{
    static const struct row rows[] = {
        {"lock", in_memory},
        {"lock-disk", on_disk},
        {"hand-off", hand_off},
        {"hand-off-python", polled_hand_off},
        {"recovery", recovery},
        {"python", python},
        {"node", node},
        {"hand-off-node", node_hand_off},
        {"file", on_a_file},
        {"slot", slot},
        {"file-python", python_file},
    };

    return run_row(argc, argv, rows, LENGTH(rows));
}
