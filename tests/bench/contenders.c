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
#define TURNS 400

struct shared {
    atomic_int ready;
    int turns; /* only the lock guards these */
    bool inside;
    double first_at, last_at;
};

static int crowd;

/* The clock runs from when all have started until the first leaves. */
static bool take_turn(volatile struct shared *shared)
{
    MUST(!shared->inside);
    if (shared->turns > TURNS)
        return false;
    shared->inside = true;
    if (shared->turns == 0)
        shared->first_at = now_ns();
    shared->last_at = now_ns();
    shared->turns += shared->ready == crowd;
    sleep_us(NAP_US);
    shared->inside = false;
    return true;
}

static void contend(const char *kind, struct shared *shared)
{
    const struct locker *locker = locker_named(kind);

    shared->ready++;
    for (bool more = true; more; sleep_us(NAP_US)) {
        locker->take();
        more = take_turn(shared);
        locker->leave();
    }
    _exit(0);
}

static double sample(void *kind)
{
    struct shared *shared =
        mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    MUST(shared != MAP_FAILED);
    for (int i = 0; i < crowd; i++) {
        pid_t child = fork_child();

        if (child == 0)
            contend(kind, shared);
    }
    for (int i = 0, status; i < crowd; i++)
        MUST(wait(&status) > 0 && status == 0);

    double each = (shared->last_at - shared->first_at) / TURNS;

    MUST(munmap(shared, sizeof(*shared)) == 0);
    return each;
}

static void contenders(void)
{
    static const int crowds[] = {2, 4, 16, 64, 256};
    const struct contestant contestants[] = {{"cubby, with a deadline", sample, "cubby", 0},
                                             {"blocking flock(2)", sample, "flock", 0}};

    for (size_t i = 0; i < LENGTH(crowds); i++) {
        char title[64];

        crowd = crowds[i];
        (void)snprintf(title, sizeof(title), "one turn among %d contenders", crowd);
        compare(title, 9, contestants, LENGTH(contestants));
    }
}

int main(int argc, char **argv)
{
    return run_row(argc, argv, &(struct row){"contenders", contenders}, 1);
}
