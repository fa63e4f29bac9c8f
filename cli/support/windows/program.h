/* Finds the file that CMD's first word names. */
#ifndef CLI_WINDOWS_PROGRAM_H
#define CLI_WINDOWS_PROGRAM_H

#include <stdbool.h>

/* Its absolute path, malloc'ed; or NULL, with errno. */
char *program_find(const char *name);

/* Whether Windows would hand the file at this path to cmd.exe. */
bool program_is_batch(const char *path);

#endif
