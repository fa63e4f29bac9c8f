/* What the system tells of another process that holds a lock. */
#ifndef CBY_OS_HOLDERS_H
#define CBY_OS_HOLDERS_H

#include "os/stat.h"

/* Visits each process that took a flock on the file. Only Linux tells, and from any user. */
int cby_flock_holders(const struct cby_stat *file, void (*visit)(void *context, int64_t pid),
                      void *context);

/*
 * Writes the process's arguments, cut to fit, or on macOS and FreeBSD the path of its program.
 * False if it has ended or is hidden.
 */
bool cby_process_command(int64_t pid, char *command, size_t size);

#endif
