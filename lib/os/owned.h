/*
 * Making and opening the user's own entries so that the result does not depend on the umask, which
 * a library must not change. These return as system calls do: -1, with errno.
 */
#ifndef CBY_OS_OWNED_H
#define CBY_OS_OWNED_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>

/* A mode that no script gives a directory, even where mkdir(2) drops the sticky bit. */
#define CBY_UNFINISHED_MODE (S_ISVTX | 0500)

#define CBY_FD_PATH_SIZE 40
#define CBY_TEMPORARY_NAME_SIZE 32

/* Linux's name for an open descriptor. /proc/self would fail once the main thread has exited. */
void cby_fd_path(char path[static CBY_FD_PATH_SIZE], int fd);

/* ".cubby-RANDOM.part" */
void cby_temporary_name(char name[static CBY_TEMPORARY_NAME_SIZE]);

/*
 * Opens an entry without following a link. If a umask left the user's own directory or FIFO without
 * its owner's permissions, which would wedge every later caller, they are put back first.
 */
int cby_open_owned(int parent, const char *name, int flags);

/* Gives an open directory of the user's mode 0700, the user's group and no inherited ACL. */
int cby_make_private(int fd, const struct stat *status);

/* Makes a private directory that nobody can meet half-made. One that exists is no error. */
int cby_mkdir_atomic(int parent, const char *name);

/* 1 if a directory made in parent gets the owner and mode that were asked for, else 0. */
int cby_keeps_modes(int parent);

int cby_make_fifo(int parent, const char *name);

#endif
