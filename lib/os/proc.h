/* Linux's /proc, which gives an open descriptor a path. Only the files for Linux use it. */
#ifndef CBY_OS_PROC_H
#define CBY_OS_PROC_H

#include "os/system.h"

#define CBY_FD_PATH_SIZE 40

/* The path of fd. /proc/self would fail once the main thread has exited. */
void cby_fd_path(char path[static CBY_FD_PATH_SIZE], int fd);

/* The same, but ENOSYS unless /proc is real: in a chroot it may be missing or a plain directory. */
int cby_fd_path_checked(char path[static CBY_FD_PATH_SIZE], int fd);

/* Reads a whole table as a string. *table starts out NULL, and is to be freed even on failure. */
int cby_proc_read(const char *path, char **table);

#endif
