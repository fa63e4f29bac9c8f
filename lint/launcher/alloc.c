/* Allocates memory, strings and arrays, or exits. */
#include "alloc.h"

#include "exit_status.h"

#include <stdio.h>
#include <string.h>

void *must_alloc(void *allocated)
{
    if (allocated == NULL) {
        fputs("cubby-lint: out of memory\n", stderr);
        exit(EXIT_TROUBLE);
    }
    return allocated;
}

char *copy(const char *text)
{
    return must_alloc(strdup(text));
}

char *copy_n(const char *text, size_t length)
{
    return must_alloc(strndup(text, length));
}

char *format_list(const char *text, va_list arguments)
{
    char *result = NULL;

    return must_alloc(vasprintf(&result, text, arguments) < 0 ? NULL : result);
}

char *format(const char *text, ...)
{
    va_list arguments;

    va_start(arguments, text);
    char *result = format_list(text, arguments);
    va_end(arguments);
    return result;
}

/* The capacity is implied: it doubles whenever the count reaches a power of two. */
void *grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) == 0)
        items = must_alloc(reallocarray(items, count * 2 + 2, item_size));
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}
