/* cubby's lock and its peers in C behind one interface. All work in the current directory. */
#ifndef TESTS_BENCH_LOCKER_H
#define TESTS_BENCH_LOCKER_H

struct locker {
    const char *name;
    void (*prepare)(void);
    void (*take)(void);
    void (*leave)(void);
};

/* Prepares a lock from the table in bench_locker.c. "mkdir" and "liblockfile" do not wait. */
const struct locker *locker_named(const char *name);

#endif
