/* Allocation. Running out of memory exits with EXIT_TROUBLE, so nothing here returns NULL. */
#ifndef LINT_ALLOC_H
#define LINT_ALLOC_H

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns its argument, or exits if that is NULL. */
void *must_alloc(void *allocated) __attribute__((returns_nonnull));
char *copy(const char *text);
char *copy_n(const char *text, size_t length);
char *format(const char *text, ...) PRINTF_LIKE(1, 2);
char *format_list(const char *text, va_list arguments) PRINTF_LIKE(1, 0);
/* Returns the array of `count` items, moved if need be, with one more, zeroed, at its end. */
void *grow(void *items, size_t count, size_t item_size);

#endif
