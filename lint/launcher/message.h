/* Messages for the user. */
#ifndef LINT_MESSAGE_H
#define LINT_MESSAGE_H

#include "alloc.h"

/* Prints "cubby-lint: ..." on standard error, with the whole sentence escaped. */
void print_error(const char *text, ...) PRINTF_LIKE(1, 2);
/* Shows "cubby-lint: DONE/ALL LABEL" in place of the last such line, if that is on a terminal. */
void progress_show(size_t done, size_t all, const char *label);
void progress_clear(void);

#endif
