/*
 * Opening and making the user's own entries so that the result does not depend on the umask, which
 * a library must not change, on a set-gid parent, or on a default ACL.
 */
#ifndef CBY_OS_OWNED_H
#define CBY_OS_OWNED_H

#include "os/stat.h"

/*
 * Opens an entry without following a link. If a umask left the user's own directory or FIFO without
 * its owner's permissions, which would wedge every later caller, they are put back first. The
 * descriptor is never 0, 1 or 2.
 */
int cby_open_owned(int parent, const char *name, int flags);

/* Gives an open directory of the user's mode 0700, the user's group and no inherited ACL. */
int cby_make_private(int fd, const struct cby_stat *status);

/* Makes a private directory that nobody can see half-made. One that exists is no error. */
int cby_mkdir_atomic(int parent, const char *name);

/*
 * Makes a directory that its owner can fill, whatever mode and the umask say. Unless it is NULL,
 * *added is told which of the owner's permissions they would have withheld.
 */
int cby_mkdir_fillable(int parent, const char *name, mode_t mode, mode_t *added);

/* 1 if a directory made in parent gets the owner and mode that were asked for, else 0. */
int cby_keeps_modes(int parent);

#endif
