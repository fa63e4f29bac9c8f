/*
 * Linux's open-file-description locks, on one byte of a directory. Layout 1 uses them wherever they
 * exist. They are ENOSYS on early gVisor, which lacks them, and on macOS and FreeBSD, where they
 * would collide with the flock on the same directory.
 */
#ifndef CBY_OS_OFD_H
#define CBY_OS_OFD_H

#include "os/system.h"

#include <stdint.h>

int cby_ofd_set(int fd, int64_t byte);
int cby_ofd_clear(int fd, int64_t byte);
/* 1 if the byte is locked through another open description than fd's, else 0. */
int cby_ofd_test(int fd, int64_t byte);
/* The same for any byte from first to last, and *byte is one that is locked. */
int cby_ofd_find(int fd, int64_t first, int64_t last, int64_t *byte);

#endif
