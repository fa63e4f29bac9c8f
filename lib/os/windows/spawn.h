/* Runs one child at a time for the command, in a job that ends it if this process is killed. */
#ifndef CBY_OS_WINDOWS_SPAWN_H
#define CBY_OS_WINDOWS_SPAWN_H

#include <stdbool.h>
#include <stdint.h>

/* The absolute, native path of the file at path, malloc'ed; or NULL. A directory is EISDIR. */
char *cby_program_path(const char *path);

/* The same for the system's own cmd.exe. */
char *cby_shell_path(void);

/*
 * Makes the job, unless it is made. If this process is killed, the job's handle is closed before
 * any that was opened after this call, so the child is told to end before a lock of those is freed.
 */
int cby_spawn_prepare(void);

/*
 * Starts program with this command line, our standard descriptors and every inheritable handle.
 * From then on this process outlives Ctrl-C, which the console sends to the child too.
 */
int cby_spawn(const char *program, const char *line, uint32_t *windows_error);

/* Waits for the child, and then lets the processes that it has started outlive us. */
int cby_spawn_wait(uint32_t *exit_code);

/* Whether Windows gives this exit code to a process that crashed or was interrupted. */
bool cby_exit_is_death(uint32_t exit_code);

#endif
