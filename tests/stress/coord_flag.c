/*
 * Threads race to set one flag, round after round, and exactly one must win each.
 *
 * Settings, as NAME=N: rounds.
 */
#include "support/race.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#define NAME "prize"
#define RACERS 24

static cubby_root *root;
static long rounds;
static pthread_barrier_t line;
static atomic_int winners;

static void *race(void *unused)
{
    for (long round = 0; round < rounds; round++) {
        bool won, is_set;

        (void)pthread_barrier_wait(&line);
        race_must(cubby_flag_set(root, NAME, &won, NULL));
        race_must(cubby_flag_test(root, NAME, &is_set, NULL));
        if (!is_set)
            race_broken("the flag is not set after it was won or lost");
        winners += won;
        (void)pthread_barrier_wait(&line);
    }
    return unused;
}

static void judge(void)
{
    (void)pthread_barrier_wait(&line);
    (void)pthread_barrier_wait(&line);

    int count = atomic_exchange(&winners, 0);

    if (count != 1)
        race_broken("%d winners of one flag", count);
    race_must(cubby_flag_clear(root, NAME, NULL));
}

int main(int argc, char **argv)
{
    pthread_t racers[RACERS];

    (void)argc;
    rounds = race_setting(argv, "rounds");
    root = race_open_root();
    if ((errno = pthread_barrier_init(&line, NULL, RACERS + 1)) != 0)
        race_cannot("make a barrier");
    for (int i = 0; i < RACERS; i++) {
        if ((errno = pthread_create(&racers[i], NULL, race, NULL)) != 0)
            race_cannot("start a thread");
    }
    for (long round = 0; round < rounds; round++)
        judge();
    for (int i = 0; i < RACERS; i++) {
        if ((errno = pthread_join(racers[i], NULL)) != 0)
            race_cannot("join a thread");
    }
    race_close_empty_root(&root);
    printf("%ld rounds of %d racers, one winner each\n", rounds, RACERS);
    return 0;
}
