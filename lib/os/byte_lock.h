/*
 * A number that the holder of a lock directory sets on it. It ends with its holder, follows the
 * descriptors through fork and exec, and can be tested without taking anything.
 *
 * It is a lock on that byte of the directory. Where there are none (see ofd.h), it is a FIFO in the
 * directory, named after the number, which the holder keeps open.
 */
#ifndef CBY_OS_BYTE_LOCK_H
#define CBY_OS_BYTE_LOCK_H

#include "os/system.h"

#include <stdint.h>

/* A byte that nobody else has locked. */
int64_t cby_byte_lock_random(void);

/* *fifo is -1, or a descriptor that must stay open and go wherever dir goes. */
int cby_byte_lock_set(int dir, int64_t byte, int *fifo);
/* Closes *fifo even on failure. A byte that is not set is no failure. */
int cby_byte_lock_clear(int dir, int64_t byte, int *fifo);
/* 1 if the byte is locked, else 0. dir must not be the descriptor that it was set on. */
int cby_byte_lock_test(int dir, int64_t byte);

/* Removes the FIFOs of holders that died. Only the directory's exclusive holder may. */
int cby_byte_lock_remove_all(int dir);

#endif
