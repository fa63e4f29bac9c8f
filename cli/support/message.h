/* Messages for the user. Each is one line on standard error, escaped as a whole. */
#ifndef CLI_MESSAGE_H
#define CLI_MESSAGE_H

#include "support/command.h"

#include <cubby.h>
#include <stdio.h>

#define CLI_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

/* Prints and frees the error, and returns the exit status that it stands for. */
int cli_fail(cubby_error **error);
/* The same for a call of the command's own that set errno: "cubby: WHAT: strerror". */
int cli_fail_errno(const char *format, ...) CLI_PRINTF(1);
/* Says what is wrong and where help is. Returns EXIT_USAGE. */
int cli_fail_usage(const struct cli *cli, const char *format, ...) CLI_PRINTF(2);
/* "cubby: ...". */
void cli_say(const char *format, ...) CLI_PRINTF(1);
/* "cubby: warning: ...", unless -q was given. */
void cli_warn(const struct cli *cli, const char *format, ...) CLI_PRINTF(2);
/* Writes text with its control characters escaped, for listings. */
void cli_put_escaped(const char *text, FILE *stream);
/* The library's reporter; the context is the struct cli. */
void cli_report(void *context, cubby_severity severity, const cubby_error *error);

#endif
