/* What cubby fs and cubby copy need that differs on Windows: signals, the audit log and paths. */
#ifndef CLI_FS_SYSTEM_H
#define CLI_FS_SYSTEM_H

#include <stdbool.h>

/* Lets a write beyond `ulimit -f` fail, so that it is cleaned up. */
void fs_survive_size_limit(void);

/* Has handler catch the signals that would kill us, unless they are ignored. A second one kills. */
void fs_catch_signals(void (*handler)(int));
void fs_die_of_signal(int number);

/* Opens a file for appending, and makes it private if it is new. -1, with errno, on failure. */
int fs_open_log(const char *file);

/* realpath(3), malloc'ed, in a form that a policy takes. */
char *fs_real_path(const char *path);

bool fs_is_absolute(const char *path);

/* Whether path is root or lies beneath it, by their spelling. */
bool fs_is_within(const char *path, const char *root);

/* Cuts the last name, and the separator before it, off an absolute path. */
void fs_cut_name(char *path);

#endif
