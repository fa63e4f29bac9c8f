/*
 * Tags: numbers that a holder pins on an open directory, and that others can ask about without
 * taking anything. A tag is a read lock on one byte, so it ends with its holder and leaves no file.
 * Asking with flock(2) instead would see the other askers. These return -1, with errno, on failure.
 */
#ifndef CBY_OS_BYTE_LOCK_H
#define CBY_OS_BYTE_LOCK_H

#include <stdint.h>

/* A root or scratch directory is open, or a server's socket is bound. Part of the layout. */
#define CBY_BYTE_IN_USE INT64_C(0)

/* A tag that nobody else has. */
int64_t cby_byte_lock_random(void);

int cby_byte_lock_set(int fd, int64_t byte);
int cby_byte_lock_clear(int fd, int64_t byte);
/* 1 if it is set through another open description than fd's, else 0. */
int cby_byte_lock_test(int fd, int64_t byte);

#endif
