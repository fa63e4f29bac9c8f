/* Prints messages and progress on standard error. */
#include "message.h"

#include "compare.h"
#include "utf8.h"

#include <stdio.h>
#include <unistd.h>

static bool progress_visible;

void progress_show(size_t done, size_t all, const char *label)
{
    const char *terminal = getenv("TERM");

    progress_visible = isatty(STDERR_FILENO) && (terminal == NULL || !equal(terminal, "dumb"));
    if (progress_visible)
        fprintf(stderr, "\rcubby-lint: %zu/%zu %s", done, all, label);
}

void progress_clear(void)
{
    if (progress_visible)
        fputs("\r\033[K", stderr);
    progress_visible = false;
}

void print_error(const char *text, ...)
{
    va_list arguments;

    va_start(arguments, text);
    char *raw = format_list(text, arguments);
    va_end(arguments);
    char *safe = escape(raw);
    progress_clear();
    fprintf(stderr, "cubby-lint: %s\n", safe);
    free(safe);
    free(raw);
}
