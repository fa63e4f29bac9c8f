/*
 * A streak: the waiters right behind the first one, as far as they have consecutive tickets and its
 * role. The first waiter finds it in one listing, and each hands the rest to the next. Without it
 * every turn would list the queue, which in a crowd costs more than the lock. No system calls.
 */
#ifndef CBY_SYNC_STREAK_H
#define CBY_SYNC_STREAK_H

#include <stdbool.h>
#include <stdint.h>

#define CBY_STREAK_NOTE_SIZE 32

struct cby_streak {
    int64_t listed_at; /* when the listing began, by the wall clock */
    /* Bit n stands for the ticket n + 1 after ours. */
    uint64_t seen, mixed;
};

/* Adds a place whose name sorts after ours, and whose ticket is `distance` greater. */
void cby_streak_add(struct cby_streak *streak, uint64_t distance, bool has_our_role);

/* Writes what the first waiter tells the next ticket: "" if the streak is empty. */
void cby_streak_write_note(const struct cby_streak *streak, char note[static CBY_STREAK_NOTE_SIZE]);

/* Takes over the rest of a streak. False unless the note is whole, and its listing saw our place.
 */
bool cby_streak_inherit(struct cby_streak *streak, const char *note, int64_t joined_at);

#endif
