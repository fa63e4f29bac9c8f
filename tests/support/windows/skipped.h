/* The tests that tests/windows/skipped leaves out. */
#ifndef TESTS_WINDOWS_SKIPPED_H
#define TESTS_WINDOWS_SKIPPED_H

#include <stdbool.h>

/* In a pattern, only * is special. */
bool matches(const char *pattern, const char *name);

/* Why FOLDER/PROGRAM:TEST cannot run on this system, or NULL. It lasts until the next call. */
const char *reason_to_skip(const char *name);

#endif
