/* Measuring a streak of waiters, and the note that hands it on. */
#include "sync/streak.h"

#include "base/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_STREAK 64

void cby_streak_add(struct cby_streak *streak, uint64_t distance, bool has_our_role)
{
    if (distance > LONGEST_STREAK)
        return;

    /* A waiter with our own ticket stands before the next ticket, and so ends the streak there. */
    uint64_t bit = UINT64_C(1) << (distance == 0 ? 0 : distance - 1);

    if (distance == 0 || (streak->seen & bit) != 0 || !has_our_role)
        streak->mixed |= bit;
    streak->seen |= bit;
}

void cby_streak_write_note(const struct cby_streak *streak, char note[static CBY_STREAK_NOTE_SIZE])
{
    unsigned char length = 0;

    for (uint64_t plain = streak->seen & ~streak->mixed; (plain & 1) != 0; plain >>= 1)
        length++;
    note[0] = '\0';
    if (length > 0)
        (void)snprintf(note, CBY_STREAK_NOTE_SIZE, "%c%hhu %" PRId64, CBY_STREAK_MARK, length,
                       streak->listed_at);
}

/* A waiter that joined after the listing may have the ticket of one that has given up since. */
bool cby_streak_inherit(struct cby_streak *streak, const char *note, int64_t joined_at)
{
    char *end;

    if (note[0] != CBY_STREAK_MARK)
        return false;

    unsigned long length = strtoul(note + 1, &end, 10);
    int64_t listed_at = strtoll(end, NULL, 10);

    if (length < 1 || length > LONGEST_STREAK || listed_at <= joined_at)
        return false;
    *streak =
        (struct cby_streak){.listed_at = listed_at, .seen = (UINT64_C(1) << (length - 1)) - 1};
    return true;
}
