/* Translation units: what clang-tidy is run on. */
#ifndef LINT_UNITS_H
#define LINT_UNITS_H

#include "string_list.h"

enum language {
    LANGUAGE_OTHER,
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_HEADER
};

/* One file with one set of flags, and the outcome of analysing it. */
struct unit {
    char *file; /* absolute, as the compiler was given it */
    char *path; /* canonical */
    char *directory;
    enum language language;
    struct strings flags;
    char *failure;          /* why it was not fully analysed, or NULL */
    struct strings details; /* what clang-tidy said about that */
};

struct units {
    struct unit *items;
    size_t count;
};

enum language language_of(const char *file);

struct unit *units_add(struct units *units, const char *directory, const char *file);
/* Marks the unit as failed, and takes ownership of reason. Only the first reason is kept. */
void unit_fail(struct unit *unit, char *reason);
/* Sorts the units and drops repeats. */
void units_sort_unique(struct units *units);
void units_free(struct units *units);

#endif
