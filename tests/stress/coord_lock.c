/*
 * Workers take one lock in turns while some are killed or stopped. By a record in shared memory,
 * each holder checks who else is in, what it was told of deaths, and that it overtook no waiter.
 *
 * Settings, as NAME=N: writers, readers, takers (of slots) and scripts (processes), threads
 * (writers in this process), slots, turns, kills, stops, dawdle (percent of flock calls), overlap
 * (1 if holders must overlap), seed.
 */
#include "support/child.h"
#include "support/race.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NAME "contested"
#define MOST_WORKERS 64
/* A waiter that takes no step for somewhat longer than this may be passed as stopped. */
#define PATIENCE_MS 300

enum role {
    WRITER,
    READER,
    TAKER,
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
    long arrival; /* the event at which its call began */
    /* Between two steps of a wait: an event by which it had its place, and when it last stepped. */
    atomic_long queued;
    atomic_llong stepped_at;
};

static struct record {
    struct worker workers[MOST_WORKERS];
    atomic_bool over;
    atomic_bool wants_a_stop;
    atomic_int role_to_die, volunteer;
    atomic_long events; /* numbers arrivals and joinings in one order */
    atomic_long turns[NOBODY], overlapping_turns, waiters_checked;
    atomic_ullong takers_inside; /* a bit for each worker */
    atomic_long counter;         /* loaded, and later stored: only the lock keeps it right */
    /* Writers killed while holding, and inside a call, where they may or may not have held. */
    atomic_long deaths, vague_deaths;
    /* Those two, as the latest writer found them. */
    atomic_long deaths_seen, vague_deaths_seen;
    atomic_long told_writers, told_readers;
} * record;

static pid_t pids[MOST_WORKERS];
static int worker_count;
static unsigned dawdle_percent, slots;
static cubby_root *root;
static char lock_path[PATH_MAX];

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

static long long now_ms(void)
{
    struct timespec now;

    if (clock_gettime(CLOCK_MONOTONIC, &now) < 0)
        race_cannot("read the clock");
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static bool shares(const struct worker *worker)
{
    return worker->role == READER || worker->role == TAKER;
}

static unsigned long long bit_of(const struct worker *worker)
{
    return 1ULL << (worker - record->workers);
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
        if (!shares(me) || !shares(other))
            race_broken("two holders at once");
        overlaps = true;
    }
    record->overlapping_turns += overlaps;
    if (me->role == TAKER &&
        __builtin_popcountll(atomic_fetch_or(&record->takers_inside, bit_of(me))) >= (int)slots)
        race_broken("more holders than slots");
}

static void leave(struct worker *me, enum phase phase)
{
    if (me->role == TAKER)
        record->takers_inside &= ~bit_of(me);
    me->queued = 0;
    me->phase = phase;
}

/* Whoever had a place before this holder came must have gone in first. */
static void check_order(const struct worker *me)
{
    for (int i = 0; i < worker_count; i++) {
        const struct worker *other = &record->workers[i];
        long long stepped_at = other->stepped_at;
        long queued = other->queued;

        if (queued == 0 || now_ms() - stepped_at > PATIENCE_MS ||
            (shares(me) && shares(other) && (me->role == READER || other->role == READER)))
            continue;
        if (queued < me->arrival)
            race_broken("a waiter was overtaken");
        record->waiters_checked++;
    }
}

static void check_report(const struct worker *me, bool told)
{
    bool due = record->deaths != record->deaths_seen;

    if (due && !told)
        race_broken("a death was not reported");
    /* A taker is also told of the death of its slot's last holder. */
    if (me->role == TAKER)
        return;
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
    /* Sharers linger, so that they would seldom all be out at once were it not for the queue. */
    if (shares(me))
        race_sleep(100 + race_random(200));
    else if (race_random(64) == 0)
        race_sleep(1);
    if (record->counter != before)
        race_broken("two holders at once, and an update lost");
    if (!shares(me))
        record->counter = before + 1;
    record->turns[me->role]++;
}

static uint64_t flags_of(const struct worker *me)
{
    return me->role == READER ? CUBBY_LOCK_SHARED : 0;
}

/* One call in 8 has a short timeout, so that some give up in the queue or at the gate. */
static cubby_lock *acquire(const struct worker *me)
{
    int64_t timeout_ms = race_random(8) == 0 ? (int64_t)race_random(3) : -1;
    cubby_lock *lock;
    int result = me->role == TAKER
                     ? cubby_lock_slot(root, NAME, slots, 0, timeout_ms, &lock, NULL)
                     : cubby_lock_acquire(root, NAME, flags_of(me), timeout_ms, &lock, NULL);

    if (result < 0 && (timeout_ms < 0 || result != (timeout_ms == 0 ? -EWOULDBLOCK : -ETIMEDOUT)))
        race_broken("cubby_lock_acquire failed");
    return lock;
}

static void stop_if_wanted(const struct worker *me)
{
    if (!atomic_exchange(&record->wants_a_stop, false))
        return;
    record->volunteer = (int)(me - record->workers);
    (void)raise(SIGSTOP);
}

/* Steps a wait, and between steps shows the others that it has a place. */
static cubby_lock *acquire_in_steps(struct worker *me)
{
    long long began = now_ms();
    bool was_slow = false;
    long queued = 0;
    cubby_wait *wait;
    int result;

    me->stepped_at = began;
    race_must(me->role == TAKER ? cubby_wait_for_slot(root, NAME, slots, 0, -1, &wait, NULL)
                                : cubby_wait_for_lock(root, NAME, flags_of(me), -1, &wait, NULL));
    for (; (result = cubby_wait_step(wait, NULL)) == -EINPROGRESS; began = now_ms()) {
        struct pollfd watched = {.fd = cubby_wait_fd(wait), .events = POLLIN};

        was_slow |= now_ms() - me->stepped_at > PATIENCE_MS;
        if (queued == 0)
            queued = ++record->events;
        me->stepped_at = began;
        me->queued = was_slow ? 0 : queued;
        stop_if_wanted(me);
        if (poll(&watched, 1, cubby_wait_delay_ms(wait)) < 0 && errno != EINTR)
            race_cannot("poll");
        me->queued = 0;
    }
    if (result < 0)
        race_broken("cubby_wait_step failed");

    cubby_lock *lock = cubby_wait_take_lock(wait);

    cubby_wait_close(&wait);
    return lock;
}

/* The second worker never blocks, since check_order cannot see a writer starve within a call. */
static bool should_block(const struct worker *me)
{
    return me != &record->workers[1] && race_random(2) == 0;
}

static bool take_turn(struct worker *me)
{
    me->phase = IN_A_CALL;
    me->arrival = ++record->events;

    cubby_lock *lock = should_block(me) ? acquire(me) : acquire_in_steps(me);
    bool got_it = lock != NULL;

    if (got_it) {
        enter(me);
        check_order(me);
        check_report(me, cubby_lock_owner_died(lock));
        use_turn(me);
        leave(me, IN_A_CALL);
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
    leave(victim, OUTSIDE);
    signal_child(pid, SIGKILL);
    if (waitpid(pid, NULL, 0) < 0)
        race_cannot("reap a worker");
    start_process(index);
}

static long turns_taken(void)
{
    return record->turns[WRITER] + record->turns[READER] + record->turns[TAKER];
}

static void watch_workers(void)
{
    siginfo_t status = {0};

    if (waitid(P_ALL, 0, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid != 0)
        race_reap(status.si_pid);
    race_expect_progress(record->turns[record->workers[0].role]);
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

/* The others must go on for long enough to have passed the place of a waiter that has stopped. */
static void stop_a_waiter(void)
{
    siginfo_t status;

    record->volunteer = -1;
    record->wants_a_stop = true;
    while (record->volunteer < 0)
        watch_workers();

    pid_t pid = pids[record->volunteer];

    if (waitid(P_PID, (id_t)pid, &status, WSTOPPED) < 0)
        race_cannot("stop a waiter");
    for (long goal = turns_taken() + 4L * worker_count; turns_taken() < goal;)
        watch_workers();
    signal_child(pid, SIGCONT);
}

static void run(long turns, long kills, long stops, int candidates)
{
    for (long number = 0, stopped = 0; number <= kills; number++) {
        while (turns_taken() < turns * (number + 1) / (kills + 1))
            watch_workers();
        for (; stopped < stops * (number + 1) / (kills + 1); stopped++)
            stop_a_waiter();
        if (number < kills)
            kill_and_replace(choose_victim(number, candidates));
    }
    record->over = true;
}

/* One more reader removes a gate that a killed worker left, and one more writer its lock. */
static void take_last_turns(void)
{
    struct worker reader = {.role = READER}, writer = {.role = WRITER};
    cubby_lock *every_slot[MOST_WORKERS];

    while (!take_turn(&reader))
        continue;
    while (!take_turn(&writer))
        continue;
    for (unsigned i = 0; i < slots; i++)
        race_must(cubby_lock_slot(root, NAME, slots, 0, 0, &every_slot[i], NULL));
    for (unsigned i = 0; i < slots; i++)
        race_must(cubby_lock_release(&every_slot[i], NULL));
}

static void check_totals(long kills, bool must_overlap)
{
    long exclusive_turns = record->turns[WRITER] + record->turns[SCRIPT];
    double share = 100.0 * (double)record->turns[WRITER] / (double)turns_taken();

    printf("%ld turns, %.1f%% of them writers', and %ld by scripts", turns_taken(), share,
           (long)record->turns[SCRIPT]);
    if (kills > 0)
        printf("; %ld kills, %ld of a writer in its turn; %ld writers and %ld readers told", kills,
               (long)record->deaths, (long)record->told_writers, (long)record->told_readers);
    printf("; %ld waiters found in order\n", (long)record->waiters_checked);
    (void)fflush(stdout);
    /* A writer may have been killed between its update and counting its turn. */
    if (record->counter < exclusive_turns || record->counter > exclusive_turns + record->deaths)
        race_broken("%ld updates in %ld turns", (long)record->counter, exclusive_turns);
    if (must_overlap && record->overlapping_turns == 0)
        race_broken("no two holders ever shared the lock");
}

/* Returns how many workers there now are. */
static int add_workers(enum role role, long count)
{
    errno = E2BIG;
    if (count > MOST_WORKERS - worker_count)
        race_cannot("have so many workers");
    while (count-- > 0)
        record->workers[worker_count++] =
            (struct worker){.role = role, .seed = race_random(UINT_MAX)};
    return worker_count;
}

int main(int argc, char **argv)
{
    long kills = race_setting(argv, "kills"), stops = race_setting(argv, "stops");
    pthread_t threads[MOST_WORKERS];

    (void)argc;
    race_seed((uint64_t)race_setting(argv, "seed"));
    dawdle_percent = (unsigned)race_setting(argv, "dawdle");
    slots = (unsigned)race_setting(argv, "slots");
    record = race_share(sizeof(*record));
    record->role_to_die = NOBODY;
    root = race_open_root();
    (void)snprintf(lock_path, sizeof(lock_path), "%s/" NAME ".lock", cubby_root_path(root));

    (void)add_workers(WRITER, race_setting(argv, "writers"));
    (void)add_workers(READER, race_setting(argv, "readers"));
    int mortals = add_workers(TAKER, race_setting(argv, "takers"));
    int processes = add_workers(SCRIPT, race_setting(argv, "scripts"));
    int all = add_workers(WRITER, race_setting(argv, "threads"));

    errno = EINVAL;
    if (kills + stops > 0 && (mortals == 0 || all > processes))
        race_cannot("kill or stop threads");
    if (slots > MOST_WORKERS)
        race_cannot("have so many slots");
    for (int i = 0; i < all; i++) {
        if (i < processes)
            start_process(i);
        else if ((errno = pthread_create(&threads[i], NULL, work, &record->workers[i])) != 0)
            race_cannot("start a thread");
    }
    run(race_setting(argv, "turns"), kills, stops, mortals);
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
