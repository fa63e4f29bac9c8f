/*
 * agent KIND: works one kind of lock for locks.c, as agent.py and agent.mjs do in their languages.
 * It reads orders of a word and a number, and answers in nanoseconds:
 *   loop N     takes and leaves the lock N times, and answers with the time for one
 *   take 0     answers with the moment at which it had the lock
 *   leave US   sleeps, notes the moment and leaves; an answer would compete with the next holder
 *   when 0     answers with the moment noted
 */
#include "support/bench_compare.h"
#include "support/bench_locker.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct locker *locker;

static void take_and_leave(void *unused)
{
    (void)unused;
    locker->take();
    locker->leave();
}

static void answer(double ns)
{
    MUST(printf("%.1f\n", ns) > 0 && fflush(stdout) == 0);
}

static void obey(const char *order, long number)
{
    static double left_at;

    if (strcmp(order, "loop") == 0) {
        answer(time_calls(take_and_leave, NULL, number));
    } else if (strcmp(order, "take") == 0) {
        locker->take();
        answer(now_ns());
    } else if (strcmp(order, "leave") == 0) {
        sleep_us(number);
        left_at = now_ns();
        locker->leave();
    } else {
        MUST(strcmp(order, "when") == 0);
        answer(left_at);
    }
}

int main(int argc, char **argv)
{
    char order[16], number[16];

    if (argc != 2)
        errx(2, "usage: agent KIND");
    locker = locker_named(argv[1]);
    while (scanf("%15s %15s", order, number) == 2)
        obey(order, strtol(number, NULL, 10));
    return 0;
}
