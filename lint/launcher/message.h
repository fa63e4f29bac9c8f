/* Messages for the user. */
#ifndef LINT_MESSAGE_H
#define LINT_MESSAGE_H

#include "alloc.h"

/* Prints "cubby-lint: ..." on standard error, with the whole sentence escaped. */
void print_error(const char *text, ...) PRINTF_LIKE(1, 2);

#endif
