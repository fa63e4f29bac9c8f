/* Reading, writing, duplicating and closing descriptors. */
#ifndef CBY_OS_FD_H
#define CBY_OS_FD_H

#include "os/system.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Closes *fd unless it is -1, and leaves -1 there. Keeps errno, so it is not for unsynced data. */
void cby_close(int *fd);
/* Closes a file that was written to. NFS reports a failed write only then. */
int cby_close_written(int fd);

/* Like read(2) and pread(2), these may return fewer bytes than there are. */
ssize_t cby_read(int fd, void *data, size_t size);
ssize_t cby_read_at(int fd, void *data, size_t size, off_t offset);

int cby_write_all(int fd, const void *data, size_t size);
int cby_write_all_at(int fd, const void *data, size_t size, off_t offset);

/* cby_write_all for a short message that someone waits for, so ENOMEM is retried. */
int cby_write_retrying(int fd, const void *data, size_t size);

int cby_dup(int fd);
/* dup2(2). Another thread that execs at this moment may inherit target. */
int cby_dup_onto(int fd, int target);
/*
 * Gives fd, or if that is 0, 1 or 2, closes it and gives a higher copy. A program that was started
 * with one of those closed would print into a lock, or lose it to a redirection. -1 passes through.
 */
int cby_above_stdio(int fd);
/* A copy, numbered lowest or above, that stays open across exec. */
int cby_dup_inheritable(int fd, int lowest);
int cby_set_inheritable(int fd, bool inheritable);

/* False on failure too. */
bool cby_is_blocking(int fd);
int cby_set_blocking(int fd, bool blocking);
/* Replaces all of O_APPEND and O_NONBLOCK, in one call where cby_set_blocking takes two. */
int cby_set_open_flags(int fd, int flags);

#endif
