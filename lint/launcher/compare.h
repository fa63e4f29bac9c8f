/* Comparing and matching strings and sizes. */
#ifndef LINT_COMPARE_H
#define LINT_COMPARE_H

#include <stdbool.h>
#include <stddef.h>

bool equal(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
/* Tells whether `text` matches one of the blank-separated patterns, which may end in `*`. */
bool matches_any(const char *text, const char *patterns);
int compare_sizes(size_t a, size_t b);

#endif
