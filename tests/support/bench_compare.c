/* Interleaved rounds, medians and their ratios. */
#include "support/bench_compare.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct quartiles {
    double lower, median, upper;
};

void give_up(const char *condition)
{
    err(1, "%s does not hold; the last errno", condition);
}

char *setting(const char *name)
{
    char *value = getenv(name);

    if (value == NULL)
        errx(2, "%s is not set; use tests/bench/run", name);
    return value;
}

double now_ns(void)
{
    struct timespec now;

    MUST(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

void sleep_us(long microseconds)
{
    struct timespec span = {microseconds / 1000000, microseconds % 1000000 * 1000};

    MUST(microseconds == 0 || nanosleep(&span, NULL) == 0);
}

double time_calls(void (*call)(void *context), void *context, long calls)
{
    double start = now_ns();

    for (long i = 0; i < calls; i++)
        call(context);
    return (now_ns() - start) / (double)calls;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* Of the samples, or of their round-by-round ratios to divisors. */
static struct quartiles quartiles_of(const double *samples, const double *divisors, int rounds)
{
    double *sorted = calloc((size_t)rounds, sizeof(*sorted));

    MUST(sorted != NULL);
    for (int i = 0; i < rounds; i++)
        sorted[i] = divisors != NULL ? samples[i] / divisors[i] : samples[i];
    qsort(sorted, (size_t)rounds, sizeof(*sorted), ascending);

    struct quartiles result = {sorted[rounds / 4], sorted[rounds / 2],
                               sorted[rounds - 1 - rounds / 4]};

    free(sorted);
    return result;
}

static void print_time(const char *name, double ns)
{
    printf("  %-34s %8.2f %s", name, ns < 1e6 ? ns / 1e3 : ns / 1e6, ns < 1e6 ? "us" : "ms");
}

static void print_ratio(const double *ours, const double *theirs, int rounds, double target)
{
    double ratio =
        quartiles_of(ours, NULL, rounds).median / quartiles_of(theirs, NULL, rounds).median;
    bool faster = ratio < 1;
    struct quartiles spread = quartiles_of(faster ? theirs : ours, faster ? ours : theirs, rounds);

    printf("  cubby: %.2fx %s (%.2f-%.2f)", faster ? 1 / ratio : ratio,
           faster ? "faster" : "as long", spread.lower, spread.upper);
    if (target > 0)
        printf("; target %.1fx %s: %s", target < 1 ? 1 / target : target,
               target < 1 ? "faster" : "at most", ratio <= target ? "met" : "MISSED");
}

static int rounds_or_setting(int rounds)
{
    char *text = setting("ROUNDS"), *end;
    long asked = *text != '\0' ? strtol(text, &end, 10) : rounds;

    if (asked < 1 || asked > 1000000 || (*text != '\0' && *end != '\0'))
        errx(2, "ROUNDS must be a number from 1 to 1000000");
    return (int)asked;
}

void compare(const char *title, int rounds, const struct contestant *contestants, size_t count)
{
    rounds = rounds_or_setting(rounds);

    size_t stride = (size_t)rounds;
    double *samples = calloc(count * stride, sizeof(*samples));

    MUST(samples != NULL);
    for (size_t i = 0; i < count; i++)
        (void)contestants[i].sample(contestants[i].context);
    /* Each takes its turn at going first. */
    for (size_t round = 0; round < stride; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (round + turn) % count;

            samples[i * stride + round] = contestants[i].sample(contestants[i].context);
        }
    }
    printf("%s; %d rounds\n", title, rounds);
    for (size_t i = 0; i < count; i++) {
        print_time(contestants[i].name, quartiles_of(samples + i * stride, NULL, rounds).median);
        if (i > 0)
            print_ratio(samples, samples + i * stride, rounds, contestants[i].target);
        putchar('\n');
    }
    MUST(fflush(stdout) == 0);
    free(samples);
}

int run_row(int argc, char **argv, const struct row *rows, size_t count)
{
    for (size_t i = 0; argc == 2 && i < count; i++) {
        if (strcmp(argv[1], rows[i].name) == 0) {
            rows[i].run();
            return 0;
        }
    }
    errx(2, "give the name of a row; tests/bench/run lists them");
}
