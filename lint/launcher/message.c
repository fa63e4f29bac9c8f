/* Prints messages on standard error. */
#include "message.h"

#include "utf8.h"

#include <stdio.h>

void print_error(const char *text, ...)
{
    va_list arguments;

    va_start(arguments, text);
    char *raw = format_list(text, arguments);
    va_end(arguments);
    char *safe = escape(raw);
    fprintf(stderr, "cubby-lint: %s\n", safe);
    free(safe);
    free(raw);
}
