/* Locations in source files. */
#ifndef LINT_SOURCE_H
#define LINT_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

struct source {
    char *text;
    size_t size;
};

struct location {
    char *path;    /* canonical; NULL if it is in no file */
    size_t line;   /* these three count from 1 */
    size_t column; /* in bytes, as clang counts */
    size_t utf16_column;
    char *line_text;  /* without its line break */
    char *neighbours; /* the nearest lines above and below that are not blank */
};

/* Fills in all but the path. Returns false, printing nothing, if the offset is past the end. */
bool source_locate(const struct source *source, size_t offset, struct location *location);
void location_free(struct location *location);

#endif
