/* The parts of POSIX that tests use and macOS lacks. There it comes before every test's source. */
#ifndef TESTS_DARWIN_H
#define TESTS_DARWIN_H

#include <pthread.h>

#define st_atim st_atimespec
#define st_mtim st_mtimespec

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t opened;
    unsigned count, arrived, round;
} pthread_barrier_t;

int pthread_barrier_init(pthread_barrier_t *barrier, const void *attributes, unsigned count);
int pthread_barrier_wait(pthread_barrier_t *barrier);

#endif
