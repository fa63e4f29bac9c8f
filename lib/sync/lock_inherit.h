/*
 * Telling a command which locks it runs under. The holder locks a random byte of the lock
 * directory, its token, and CUBBY_HELD lists those tokens. Unlike a pid or an inode number, a token
 * means the same in every namespace and ends with the lock.
 */
#ifndef CBY_SYNC_LOCK_INHERIT_H
#define CBY_SYNC_LOCK_INHERIT_H

#include "sync/lock.h"

/* 1 if this process runs under the holder of the lock called entry, else 0. */
int cby_lock_is_inherited(const cubby_root *root, const char *entry, cubby_error **error);

/* Locks a token and sets lock->assignment, which lists it after enclosing (NULL for none). */
int cby_lock_set_token(cubby_lock *lock, const char *enclosing, cubby_error **error);

#endif
