/*
 * Workers take one lock in turns while some are killed. By a record in shared memory, each holder
 * checks who else is in, what it was told of deaths, and that it did not slip past the gate.
 *
 * Settings, as NAME=N: writers, readers and scripts (processes), threads (writers in this process),
 * turns, kills, dawdle (percent of flock calls), overlap (1 if readers must overlap), seed.
 */
#include "support/child.h"
#include "support/race.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "contested"
#define MOST_WORKERS 64

enum role {
    WRITER,
    READER,
    SCRIPT,
    NOBODY,
};

enum phase {
    OUTSIDE,
    IN_A_CALL,
    HOLDING,
};

struct worker {
    enum role role;
    unsigned seed;
    atomic_int phase;
};

static struct record {
    struct worker workers[MOST_WORKERS];
    atomic_bool over;
    atomic_int role_to_die, volunteer;
    atomic_long turns[NOBODY], overlapping_turns, overtakings;
    atomic_long counter; /* loaded, and later stored: only the lock keeps it right */
    /* Writers killed while holding, and inside a call, where they may or may not have held. */
    atomic_long deaths, vague_deaths;
    /* Those two, as the latest writer found them. */
    atomic_long deaths_seen, vague_deaths_seen;
    atomic_long told_writers, told_readers;
} * record;

static pid_t pids[MOST_WORKERS];
static int worker_count;
static unsigned dawdle_percent;
static cubby_root *root;
static char lock_path[PATH_MAX], gate_path[PATH_MAX];

/* Replaces flock for the library, and delays it so that rare interleavings become common. */
int flock(int fd, int operation)
{
    /* The first call opens the root, before there are threads. */
    static int (*real)(int, int);

    if (real == NULL)
        real = race_replaced_function("flock");
    race_dawdle(dawdle_percent);
    return real(fd, operation);
}

/* Each holder marks itself before it looks, so of two that overlap, one sees the other. */
static void enter(struct worker *me)
{
    bool overlaps = false;

    me->phase = HOLDING;
    for (int i = 0; i < worker_count; i++) {
        const struct worker *other = &record->workers[i];

        if (other == me || other->phase != HOLDING)
            continue;
        if (me->role != READER || other->role != READER)
            race_broken("two holders at once");
        overlaps = true;
    }
    record->overlapping_turns += overlaps;
}

static void check_report(const struct worker *me, bool told)
{
    bool due = record->deaths != record->deaths_seen;

    if (due && !told)
        race_broken("a death was not reported");
    if (told && !due && record->vague_deaths == record->vague_deaths_seen)
        race_broken("a death was reported twice, or did not happen");
    if (me->role == READER) {
        record->told_readers += told;
        return;
    }
    record->told_writers += due;
    record->deaths_seen = record->deaths;
    record->vague_deaths_seen = record->vague_deaths;
}

static void die_if_wanted(const struct worker *me)
{
    int role = (int)me->role;

    if (!atomic_compare_exchange_strong(&record->role_to_die, &role, NOBODY))
        return;
    record->volunteer = (int)(me - record->workers);
    for (;;)
        (void)pause();
}

static void use_turn(const struct worker *me)
{
    long before = record->counter;

    die_if_wanted(me);
    /* Readers linger, so that they would seldom all be out at once were it not for the gate. */
    if (me->role == READER)
        race_sleep(100 + race_random(200));
    else if (race_random(64) == 0)
        race_sleep(1);
    if (record->counter != before)
        race_broken("two holders at once, and an update lost");
    if (me->role != READER)
        record->counter = before + 1;
    record->turns[me->role]++;
}

/* One call in 16 has a short timeout, so that some writers give up while they hold the gate. */
static cubby_lock *acquire(uint64_t flags)
{
    int64_t timeout_ms = race_random(16) == 0 ? (int64_t)race_random(3) : -1;
    cubby_lock *lock;
    int result = cubby_lock_acquire(root, NAME, flags, timeout_ms, &lock, NULL);

    if (result < 0 && (timeout_ms < 0 || result != (timeout_ms == 0 ? -EWOULDBLOCK : -ETIMEDOUT)))
        race_broken("cubby_lock_acquire failed");
    return lock;
}

/* A writer who was at the gate before the reader came must be gone when the reader gets in. */
static cubby_lock *acquire_shared(void)
{
    int gate = open(gate_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    cubby_lock *lock = acquire(CUBBY_LOCK_SHARED);
    struct stat opened, named;

    if (gate < 0)
        return lock;

    bool is_there = lstat(gate_path, &named) == 0;

    if (fstat(gate, &opened) < 0 || close(gate) < 0)
        race_cannot("examine the gate");
    record->overtakings += lock != NULL && is_there && named.st_ino == opened.st_ino;
    return lock;
}

static bool take_turn(struct worker *me)
{
    me->phase = IN_A_CALL;

    cubby_lock *lock = me->role == READER ? acquire_shared() : acquire(0);
    bool got_it = lock != NULL;

    if (got_it) {
        enter(me);
        check_report(me, cubby_lock_owner_died(lock));
        use_turn(me);
        me->phase = IN_A_CALL;
        race_must(cubby_lock_release(&lock, NULL));
    }
    me->phase = OUTSIDE;
    return got_it;
}

static void take_turn_as_script(struct worker *me)
{
    if (mkdir(lock_path, 0700) == 0) {
        enter(me);
        use_turn(me);
        me->phase = OUTSIDE;
        if (rmdir(lock_path) < 0)
            race_broken("a script's directory was removed or entered");
    } else if (errno != EEXIST) {
        race_cannot("make the script's directory");
    }
    race_sleep(race_random(1000));
}

static void *work(void *worker)
{
    struct worker *me = worker;

    race_seed(me->seed);
    while (!record->over) {
        if (me->role == SCRIPT)
            take_turn_as_script(me);
        else
            (void)take_turn(me);
    }
    return NULL;
}

static void start_process(int index)
{
    record->workers[index].seed = race_random(UINT_MAX);
    pids[index] = race_fork();
    if (pids[index] == 0) {
        (void)work(&record->workers[index]);
        _exit(0);
    }
}

/* The victim is stopped first, so that its death is on record before anyone can learn of it. */
static void kill_and_replace(int index)
{
    struct worker *victim = &record->workers[index];
    pid_t pid = pids[index];
    siginfo_t status;

    signal_child(pid, SIGSTOP);
    if (waitid(P_PID, (id_t)pid, &status, WSTOPPED | WEXITED | WNOWAIT) < 0)
        race_cannot("stop a worker");
    if (status.si_code != CLD_STOPPED)
        race_reap(pid);
    if (victim->role == WRITER && victim->phase != OUTSIDE)
        ++*(victim->phase == HOLDING ? &record->deaths : &record->vague_deaths);
    victim->phase = OUTSIDE;
    signal_child(pid, SIGKILL);
    if (waitpid(pid, NULL, 0) < 0)
        race_cannot("reap a worker");
    start_process(index);
}

static long turns_taken(void)
{
    return record->turns[WRITER] + record->turns[READER];
}

static void watch_workers(void)
{
    siginfo_t status = {0};

    if (waitid(P_ALL, 0, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid != 0)
        race_reap(status.si_pid);
    race_expect_progress(record->turns[WRITER]);
    race_sleep(500);
}

/* Every other victim is sure to be in its turn. The rest are wherever they happen to be. */
static int choose_victim(long number, int candidates)
{
    int index = (int)race_random((unsigned)candidates);

    if (number % 2 != 0)
        return index;
    record->volunteer = -1;
    record->role_to_die = (int)record->workers[index].role;
    while (record->volunteer < 0)
        watch_workers();
    return record->volunteer;
}

static void run(long turns, long kills, int candidates)
{
    for (long number = 0; number <= kills; number++) {
        while (turns_taken() < turns * (number + 1) / (kills + 1))
            watch_workers();
        if (number < kills)
            kill_and_replace(choose_victim(number, candidates));
    }
    record->over = true;
}

/* One more reader removes a gate that a killed worker left, and one more writer its lock. */
static void take_last_turns(void)
{
    struct worker reader = {.role = READER}, writer = {.role = WRITER};

    while (!take_turn(&reader))
        continue;
    while (!take_turn(&writer))
        continue;
}

static void check_totals(long kills, bool readers_must_overlap)
{
    long exclusive_turns = record->turns[WRITER] + record->turns[SCRIPT];
    double share = 100.0 * (double)record->turns[WRITER] / (double)turns_taken();

    printf("%ld turns, %.1f%% of them writers', and %ld by scripts", turns_taken(), share,
           (long)record->turns[SCRIPT]);
    if (kills > 0)
        printf("; %ld kills, %ld of a writer in its turn; %ld writers and %ld readers told", kills,
               (long)record->deaths, (long)record->told_writers, (long)record->told_readers);
    printf("\n");
    (void)fflush(stdout);
    /* A writer may have been killed between its update and counting its turn. */
    if (record->counter < exclusive_turns || record->counter > exclusive_turns + record->deaths)
        race_broken("%ld updates in %ld turns", (long)record->counter, exclusive_turns);
    if (record->overtakings > 0)
        race_broken("%ld readers overtook a writer at the gate", (long)record->overtakings);
    if (readers_must_overlap && record->overlapping_turns == 0)
        race_broken("no two readers ever shared the lock");
}

/* Returns how many workers there now are. */
static int add_workers(enum role role, long count)
{
    errno = E2BIG;
    if (count > MOST_WORKERS - worker_count)
        race_cannot("have so many workers");
    while (count-- > 0)
        record->workers[worker_count++] = (struct worker){role, race_random(UINT_MAX), OUTSIDE};
    return worker_count;
}

int main(int argc, char **argv)
{
    long kills = race_setting(argv, "kills");
    pthread_t threads[MOST_WORKERS];

    (void)argc;
    race_seed((uint64_t)race_setting(argv, "seed"));
    dawdle_percent = (unsigned)race_setting(argv, "dawdle");
    record = race_share(sizeof(*record));
    record->role_to_die = NOBODY;
    root = race_open_root();
    (void)snprintf(lock_path, sizeof(lock_path), "%s/" NAME ".lock", cubby_root_path(root));
    (void)snprintf(gate_path, sizeof(gate_path), "%s/" NAME ".gate/held", cubby_root_path(root));

    (void)add_workers(WRITER, race_setting(argv, "writers"));
    int mortals = add_workers(READER, race_setting(argv, "readers"));
    int processes = add_workers(SCRIPT, race_setting(argv, "scripts"));
    int all = add_workers(WRITER, race_setting(argv, "threads"));

    errno = EINVAL;
    if (kills > 0 && (mortals == 0 || all > processes))
        race_cannot("kill threads");
    for (int i = 0; i < all; i++) {
        if (i < processes)
            start_process(i);
        else if ((errno = pthread_create(&threads[i], NULL, work, &record->workers[i])) != 0)
            race_cannot("start a thread");
    }
    run(race_setting(argv, "turns"), kills, mortals);
    (void)alarm(120);
    for (int i = 0; i < all; i++) {
        if (i < processes)
            race_reap(pids[i]);
        else if ((errno = pthread_join(threads[i], NULL)) != 0)
            race_cannot("join a thread");
    }
    if (kills > 0)
        take_last_turns();
    check_totals(kills, race_setting(argv, "overlap") != 0);
    race_close_empty_root(&root);
    return 0;
}
