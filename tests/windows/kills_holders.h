/* The record that kills_test.c shares with the processes that it kills, and how they keep it. */
#ifndef TESTS_WINDOWS_KILLS_HOLDERS_H
#define TESTS_WINDOWS_KILLS_HOLDERS_H

#include "support/windows/harness.h"

#include <stdatomic.h>

#define NAME "contested"
#define KILLS 1000
#define SLOTS 2

enum role {
    WRITER,
    READER,
    TAKER,
    COMMAND,
    ROLES
};

/* ACQUIRING is within a call. Between the steps of a wait, a process is ASLEEP. */
enum phase {
    ASLEEP,
    ACQUIRING,
    HOLDING,
    RELEASING,
    PHASES
};

/* One process. No record is used twice, so what is said of it stays true. */
struct life {
    enum role role;
    uint64_t seed;
    HANDLE go, cue; /* the killer starts its turn, and it answers once, at its aim or at the end */
    atomic_int phase;
    atomic_int aim; /* where it is to die; PHASES for a survivor, and ASLEEP once it has answered */
    atomic_long turn; /* its number, while this one is in it */
    atomic_bool is_doomed, is_dead;
    atomic_bool is_evicted; /* another holder has come in, taking this one for dead */
};

extern struct record {
    struct life lives[2 * KILLS];
    atomic_int life_count;
    atomic_long last_turn, shared_turns, told[ROLES];
    atomic_bool is_unfinished; /* an exclusive holder went in and has not come out */
    atomic_bool is_broken;
} * record;

void map_record(void);

void seed_random(uint64_t seed);
unsigned random_below(unsigned bound);

/* Begins a turn, and checks who else is in. is_told says that the lock gave news of a death. */
void enter(struct life *me, bool is_told);
void leave(struct life *me);

#endif
