/* Wraps what allocates, and counts the blocks that are live. Also catches standard error. */
#include "fault/wrap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define NO_MEMORY() STRIKES(CAN_ENOMEM | ALLOCATES, -1, NULL)
#define FORMATS(format_index, first) __attribute__((format(printf, format_index, first)))

WRAPPER(malloc);
WRAPPER(calloc);
WRAPPER(realloc);
WRAPPER(reallocarray);
WRAPPER(strdup);
WRAPPER(strndup);
WRAPPER(realpath);
WRAPPER(utf8proc_map_custom);
FORMATS(2, 0) WRAPPER(vasprintf);
FORMATS(2, 3) WRAPPER(asprintf);
FORMATS(2, 3) WRAPPER(fprintf);
/* _FORTIFY_SOURCE puts an argument in the middle of these. */
FORMATS(3, 0) int fault_vasprintf_chk(char **text, int level, const char *format, va_list list);
FORMATS(3, 4) int fault_asprintf_chk(char **text, int level, const char *format, ...);
FORMATS(3, 4) int fault_fprintf_chk(FILE *stream, int level, const char *format, ...);

static void *counted(void *block)
{
    live_allocations += block != NULL;
    return block;
}

void *fault_malloc(size_t size)
{
    return NO_MEMORY() ? NULL : counted(malloc(size));
}

void *fault_calloc(size_t count, size_t size)
{
    return NO_MEMORY() ? NULL : counted(calloc(count, size));
}

void *fault_realloc(void *block, size_t size)
{
    if (NO_MEMORY())
        return NULL;
    return block == NULL ? counted(malloc(size)) : realloc(block, size);
}

void *fault_reallocarray(void *block, size_t count, size_t size)
{
    if (NO_MEMORY())
        return NULL;
    return block == NULL ? counted(calloc(count, size)) : reallocarray(block, count, size);
}

char *fault_strdup(const char *text)
{
    return NO_MEMORY() ? NULL : counted(strdup(text));
}

char *fault_strndup(const char *text, size_t length)
{
    return NO_MEMORY() ? NULL : counted(strndup(text, length));
}

char *fault_realpath(const char *path, char *resolved)
{
    if (STRIKES(ON_NAME | ALLOCATES, -1, path))
        return NULL;
    return resolved == NULL ? counted(realpath(path, NULL)) : realpath(path, resolved);
}

utf8proc_ssize_t fault_utf8proc_map_custom(const utf8proc_uint8_t *text, utf8proc_ssize_t length,
                                           utf8proc_uint8_t **mapped, utf8proc_option_t options,
                                           utf8proc_custom_func custom, void *context)
{
    *mapped = NULL;
    if (NO_MEMORY())
        return UTF8PROC_ERROR_NOMEM;

    utf8proc_ssize_t result = utf8proc_map_custom(text, length, mapped, options, custom, context);

    (void)counted(*mapped);
    return result;
}

void fault_free(void *block)
{
    live_allocations -= block != NULL;
    free(block);
}

/* After a failure the pointer is undefined, so it is made one that cannot be used or freed. */
FORMATS(3, 0) static int print(bool fails, char **text, const char *format, va_list list)
{
    int length = fails ? -1 : vasprintf(text, format, list);

    *text = length >= 0 ? counted(*text) : (char *)1;
    return length;
}

int fault_vasprintf(char **text, const char *format, va_list list)
{
    return print(NO_MEMORY(), text, format, list);
}

int fault_vasprintf_chk(char **text, int level, const char *format, va_list list)
{
    (void)level;
    return print(NO_MEMORY(), text, format, list);
}

int fault_asprintf(char **text, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    int length = print(NO_MEMORY(), text, format, list);
    va_end(list);
    return length;
}

int fault_asprintf_chk(char **text, int level, const char *format, ...)
{
    va_list list;

    (void)level;
    va_start(list, format);
    int length = print(NO_MEMORY(), text, format, list);
    va_end(list);
    return length;
}

FORMATS(2, 0) static int catch_line(FILE *stream, const char *format, va_list list)
{
    char line[2048];
    int length = vsnprintf(line, sizeof(line), format, list);

    if (stream != stderr)
        complain("the library prints elsewhere than to standard error");
    overhear(line);
    /* As the real one may, when standard error is closed. */
    errno = EBADF;
    return length;
}

int fault_fprintf(FILE *stream, const char *format, ...)
{
    va_list list;

    va_start(list, format);
    int length = catch_line(stream, format, list);
    va_end(list);
    return length;
}

int fault_fprintf_chk(FILE *stream, int level, const char *format, ...)
{
    va_list list;

    (void)level;
    va_start(list, format);
    int length = catch_line(stream, format, list);
    va_end(list);
    return length;
}
