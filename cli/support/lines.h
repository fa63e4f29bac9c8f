/* Standard input as lines, read in blocks. Memory grows with the longest line only. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include <stdbool.h>
#include <stddef.h>

#define LINE_LIMIT_MIB 16

/* Initialise it to zero, then set the separator. */
struct lines {
    char separator;
    char *buffer;
    size_t capacity;
    size_t start;   /* of the line in progress */
    size_t scanned; /* no separator lies between start and here */
    size_t end;
    bool skipping; /* the rest of a line that was too long */
    bool ended;
};

enum line_status {
    LINE_READY,
    LINE_TOO_LONG,  /* given once for the line, as soon as it is known */
    LINE_NEED_MORE, /* call lines_fill, which may wait */
    LINE_END,
};

/* Never blocks. The line has no separator or terminator, and is valid until lines_fill. */
enum line_status lines_next(struct lines *lines, const char **line, size_t *length);
/* Reads once. Returns false with errno set on failure. */
bool lines_fill(struct lines *lines);
void lines_free(struct lines *lines);

#endif
