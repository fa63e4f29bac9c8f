/*
 * A read lock on one byte of an open directory. It says "the holder of this number lives": it ends
 * with its holder, leaves no file, and can be tested without taking anything. Processes that tested
 * with flock(2) instead would see each other's tests.
 */
#ifndef CBY_OS_BYTE_LOCK_H
#define CBY_OS_BYTE_LOCK_H

#include <stdint.h>

/* A byte that nobody else has locked. */
int64_t cby_byte_lock_random(void);

int cby_byte_lock_set(int fd, int64_t byte);
int cby_byte_lock_clear(int fd, int64_t byte);
/* 1 if the byte is locked through another open description than fd's, else 0. */
int cby_byte_lock_test(int fd, int64_t byte);

#endif
