/* What the programs in tests/bench share: measuring in turns, and printing the comparison. */
#ifndef TESTS_BENCH_COMPARE_H
#define TESTS_BENCH_COMPARE_H

#include <stdbool.h>
#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

struct contestant {
    const char *name;
    double (*sample)(void *context); /* in nanoseconds */
    void *context;
    double target; /* the most that the first contestant may take, as a multiple of this one */
};

/* Samples each contestant once a round, and prints how the first compares with each other one. */
void compare(const char *title, int rounds, const struct contestant *contestants, size_t count);

struct row {
    const char *name;
    void (*run)(void);
};

/* The whole of a main whose one argument names a row. */
int run_row(int argc, char **argv, const struct row *rows, size_t count);

/* CLOCK_MONOTONIC, which all processes share. */
double now_ns(void);
void sleep_us(long microseconds);

/* Nanoseconds for each of so many calls. */
double time_calls(void (*call)(void *context), void *context, long calls);

/* A benchmark that fails must not pass for a fast one. */
#define MUST(condition) ((condition) ? (void)0 : give_up(#condition))
_Noreturn void give_up(const char *condition);

/* One of the variables that tests/bench/run sets. */
char *setting(const char *name);

#endif
