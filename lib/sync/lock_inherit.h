/*
 * Telling a command which locks it runs under. The holder tags the lock with a random number, and
 * CUBBY_HELD lists those numbers. Unlike a pid or an inode number, a tag means the same in every
 * namespace and never outlives the holding.
 */
#ifndef CBY_SYNC_LOCK_INHERIT_H
#define CBY_SYNC_LOCK_INHERIT_H

#include "sync/lock.h"

/* 1 if this process runs under the holder of the lock called entry, else 0. */
int cby_lock_is_inherited(const cubby_root *root, const char *entry, cubby_error **error);

/* Tags the lock and sets lock->assignment, which lists it after enclosing (NULL for none). */
int cby_lock_set_token(cubby_lock *lock, const char *enclosing, cubby_error **error);

#endif
