/* How often writers get a lock that readers would otherwise never leave free. */
#include "support/bench_compare.h"
#include "support/child.h"

#include <cubby.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define WRITERS 2
#define READERS 6
#define TURNS 2000

static struct counts {
    atomic_int ready, turns, writer_turns;
    double first_at, last_at;
} * counts;

struct lock_kind {
    void (*take_turns)(int worker);
    long turns, writer_turns; /* over all samples */
};

static bool is_writer(int worker)
{
    return worker < WRITERS;
}

/* Turns count once all have started. Readers stay 100 to 300 us, each for a time of its own. */
static void use_turn(int worker)
{
    int turn = counts->ready == WRITERS + READERS ? ++counts->turns : 0;

    if (turn == 1)
        counts->first_at = now_ns();
    if (turn == TURNS)
        counts->last_at = now_ns();
    if (is_writer(worker))
        counts->writer_turns += turn >= 1 && turn <= TURNS;
    else
        sleep_us(100 + 200L * (worker - WRITERS) / (READERS - 1));
}

static void with_cubby(int worker)
{
    uint64_t flags = is_writer(worker) ? 0 : CUBBY_LOCK_SHARED;
    cubby_root *root;
    cubby_lock *lock;

    MUST(cubby_root_open(setting("CUBBY_APP"), NULL, &root, NULL) == 0);
    for (counts->ready++; counts->turns < TURNS;) {
        MUST(cubby_lock_acquire(root, "x", flags, -1, &lock, NULL) == 0);
        use_turn(worker);
        MUST(cubby_lock_release(&lock, NULL) == 0);
    }
}

static void with_flock(int worker)
{
    int file = open("flock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);

    MUST(file >= 0);
    for (counts->ready++; counts->turns < TURNS;) {
        MUST(flock(file, is_writer(worker) ? LOCK_EX : LOCK_SH) == 0);
        use_turn(worker);
        MUST(flock(file, LOCK_UN) == 0);
    }
}

/* If the writers get no turn at all, the whole run counts as the wait for one. */
static double sample(void *context)
{
    struct lock_kind *kind = context;

    *counts = (struct counts){0};
    for (int worker = 0; worker < WRITERS + READERS; worker++) {
        if (fork_child() == 0) {
            kind->take_turns(worker);
            _exit(0);
        }
    }
    for (int i = 0, status; i < WRITERS + READERS; i++)
        MUST(wait(&status) > 0 && status == 0);
    kind->turns += TURNS;
    kind->writer_turns += counts->writer_turns;
    return (counts->last_at - counts->first_at) /
           (counts->writer_turns > 0 ? counts->writer_turns : 1);
}

static double writers_percent(const struct lock_kind *kind)
{
    return 100.0 * (double)kind->writer_turns / (double)kind->turns;
}

static void writers(void)
{
    struct lock_kind cubby = {.take_turns = with_cubby}, plain = {.take_turns = with_flock};
    const struct contestant contestants[] = {
        {.name = "cubby", .sample = sample, .context = &cubby},
        {.name = "blocking flock(2)", .sample = sample, .context = &plain}};

    counts = mmap(NULL, sizeof(*counts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    MUST(counts != MAP_FAILED);
    compare("time between writers' turns, with 2 writers and 6 readers", 9, contestants,
            LENGTH(contestants));
    printf("  writers' share of the turns: %.1f%% with cubby, %.1f%% with flock(2)\n",
           writers_percent(&cubby), writers_percent(&plain));
}

int main(int argc, char **argv)
{
    return run_row(argc, argv, &(struct row){"writers", writers}, 1);
}
