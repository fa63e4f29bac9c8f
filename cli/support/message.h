/* Messages for the user. Each is one line on standard error, escaped as a whole. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "support/command.h"

#include <cubby.h>
#include <limits.h>
#include <stdio.h>

#define CLI_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

/* Prints and frees the error, and returns the exit status that it stands for. */
int cli_fail(cubby_error **error);
/* For a system call that set errno: prints "cubby: WHAT: strerror", and returns the status. */
int cli_fail_errno(const char *format, ...) CLI_PRINTF(1);
/* Prints the message and a pointer to --help. Returns EXIT_USAGE. */
int cli_fail_usage(const struct cli *cli, const char *format, ...) CLI_PRINTF(2);
/* Prints "cubby: ...", even under -q. */
void cli_message(const char *format, ...) CLI_PRINTF(1);
/* Prints "cubby: warning: ...", unless -q was given. */
void cli_warn(const struct cli *cli, const char *format, ...) CLI_PRINTF(2);
/* Writes text with its control characters escaped, for listings. */
void cli_put_escaped(const char *text, FILE *stream);
/* A path for people to read. On Windows it gets slashes, since escaping doubles a backslash. */
const char *cli_path(const char *path, char room[static PATH_MAX]);
/* The library's reporter; the context is the struct cli. */
void cli_report(void *context, cubby_severity severity, const cubby_error *error);

#endif
