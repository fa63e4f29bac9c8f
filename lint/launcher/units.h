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
    char *models;             /* the file that its .clang-tidy names, or NULL */
    const char *summary;      /* its scratch file, once that is written */
    char *failure;            /* why it was not fully analysed, or NULL */
    struct strings details;   /* what clang-tidy said about that */
    bool failed_with_program; /* the failure is not its own, but that of the whole check */
};

struct units {
    struct unit *items;
    size_t count;
};

enum language language_of(const char *file);

struct unit *units_add(struct units *units, const char *directory, const char *file);
/* Adds a unit for the file, with the directory, flags and any failure of the model. */
struct unit *units_add_like(struct units *units, const struct unit *model, const char *file);
/* Marks the unit as failed, unless reason is NULL, and takes it over. The first reason is kept. */
void unit_fail(struct unit *unit, char *reason);
/* Both keep only the first few lines. unit_add_detail takes the line over. */
void unit_add_detail(struct unit *unit, char *line);
void unit_add_details(struct unit *unit, const struct strings *lines);
/* Sorts the units and drops repeats. */
void units_sort_unique(struct units *units);
void units_free(struct units *units);

#endif
