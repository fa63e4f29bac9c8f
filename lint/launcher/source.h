/* Source files, and locations in them. */
#ifndef LINT_SOURCE_H
#define LINT_SOURCE_H

#include "table.h"

#include <stdbool.h>
#include <stddef.h>

struct source {
    char *path; /* canonical */
    char *text;
    size_t size;
    size_t *line_offsets; /* the first is after any byte order mark */
    size_t line_count;
};

struct location {
    const struct source *source; /* NULL if it is in no file */
    size_t offset;
    size_t line;   /* these two count from 1 */
    size_t column; /* in bytes, as clang counts */
};

/* Part of a source's text. It does not end in a NUL. */
struct span {
    const char *text;
    size_t length;
};

/* Returns the file, which is read only once for each table, or NULL if it cannot be read. */
const struct source *sources_get(struct table *sources, const char *path);
void sources_free(struct table *sources);

/* Returns false, printing nothing, if the source is NULL or the offset is past its end. */
bool source_locate(const struct source *source, size_t offset, struct location *location);
/* A line, up to its line break or a NUL. It is empty if the source is NULL or has no such line. */
struct span source_line(const struct source *source, size_t line);
size_t location_utf16_column(const struct location *location);
int location_compare(const struct location *a, const struct location *b);

#endif
