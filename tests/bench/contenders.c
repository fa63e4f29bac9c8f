/* Many processes on one lock. Each sleeps while it holds it, so that all the others queue. */
#include "support/bench_compare.h"
#include "support/bench_locker.h"
#include "support/child.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAP_US 100
#define LARGEST_CROWD 256
/* Ten for each of the largest crowd, so that a share can be told from none. */
#define TURNS (10 * LARGEST_CROWD)

struct shared {
    atomic_int ready;
    int turns; /* only the lock guards these */
    int turns_of[LARGEST_CROWD];
    bool inside;
    double first_at, last_at;
};

struct kind {
    const char *locker;
    int fewest_turns; /* that any process got, in any sample */
};

static int crowd;

/* The clock runs from when all have started until the first leaves. */
static bool take_turn(volatile struct shared *shared, int me)
{
    MUST(!shared->inside);
    if (shared->turns > TURNS)
        return false;
    shared->inside = true;
    if (shared->turns == 0)
        shared->first_at = now_ns();
    shared->last_at = now_ns();
    if (shared->ready == crowd) {
        shared->turns++;
        shared->turns_of[me]++;
    }
    sleep_us(NAP_US);
    shared->inside = false;
    return true;
}

static void contend(const char *kind, struct shared *shared, int me)
{
    const struct locker *locker = locker_named(kind);

    shared->ready++;
    for (bool more = true; more; sleep_us(NAP_US)) {
        locker->take();
        more = take_turn(shared, me);
        locker->leave();
    }
    _exit(0);
}

static double sample(void *context)
{
    struct kind *kind = context;
    struct shared *shared =
        mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    MUST(shared != MAP_FAILED);
    for (int i = 0; i < crowd; i++) {
        pid_t child = fork_child();

        if (child == 0)
            contend(kind->locker, shared, i);
    }
    for (int i = 0, status; i < crowd; i++)
        MUST(wait(&status) > 0 && status == 0);

    double each = (shared->last_at - shared->first_at) / TURNS;

    for (int i = 0; i < crowd; i++) {
        if (shared->turns_of[i] < kind->fewest_turns)
            kind->fewest_turns = shared->turns_of[i];
    }
    MUST(munmap(shared, sizeof(*shared)) == 0);
    return each;
}

static void contenders(void)
{
    static const int crowds[] = {2, 4, 16, 64, LARGEST_CROWD};

    for (size_t i = 0; i < LENGTH(crowds); i++) {
        struct kind cubby = {"cubby", TURNS}, plain = {"flock", TURNS};
        const struct contestant contestants[] = {{"cubby, with a deadline", sample, &cubby, 0},
                                                 {"blocking flock(2)", sample, &plain, 1.5}};
        char title[64];

        crowd = crowds[i];
        (void)snprintf(title, sizeof(title), "one turn among %d contenders", crowd);
        compare(title, 7, contestants, LENGTH(contestants));
        printf("  the unluckiest had %.0f%% of a fair share with cubby, %.0f%% with flock(2)\n",
               100.0 * cubby.fewest_turns * crowd / TURNS,
               100.0 * plain.fewest_turns * crowd / TURNS);
    }
}

int main(int argc, char **argv)
{
    static const struct row rows[] = {{"contenders", contenders}, {"contenders-disk", contenders}};

    return run_row(argc, argv, rows, LENGTH(rows));
}
