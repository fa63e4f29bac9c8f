/*
 * The slots of a lock, one try at a time. Each is a lock directory of its own in NAME.slots, and
 * its name says how many slots its holder believes in.
 */
#ifndef CBY_SYNC_SLOTS_H
#define CBY_SYNC_SLOTS_H

#include "sync/lockdir.h"

/* -EINVAL if a slot of the lock called entry is held by someone who gave another count. */
int cby_slots_check_count(const cubby_root *root, const char *entry, uint32_t count,
                          cubby_error **error);

/* Takes the first free slot: 0, CBY_LOCKDIR_TAKEN, or CBY_LOCKDIR_ELSEWHERE if any of them is. */
int cby_slot_try(const cubby_root *root, const char *entry, uint32_t count,
                 struct cby_lockdir *slot, cubby_error **error);

/* Gives the slot up, and removes NAME.slots if it was the last. */
int cby_slot_release(struct cby_lockdir *slot, cby_release_fn *release, cubby_error **error);

#endif
