/*
 * Splits standard input into lines. It avoids stdio, which can neither tell that it is about to
 * block nor limit a line's length.
 */
#include "support/lines.h"

#include "base/array.h"
#include "support/stream.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SMALLEST_BUFFER ((size_t)32 << 10)
#define LINE_LIMIT ((size_t)LINE_LIMIT_MIB << 20)

/* Handles the end of the buffer, which holds no separator. */
static enum line_status take_rest(struct lines *lines, size_t *length)
{
    *length = lines->end - lines->start;
    lines->scanned = lines->end;
    if (*length > LINE_LIMIT) {
        lines->skipping = true;
        lines->start = lines->end;
        return LINE_TOO_LONG;
    }
    if (!lines->ended)
        return LINE_NEED_MORE;
    lines->start = lines->end;
    return *length > 0 ? LINE_READY : LINE_END;
}

enum line_status lines_next(struct lines *lines, const char **line, size_t *length)
{
    if (lines->buffer == NULL)
        return LINE_NEED_MORE;

    const char *separator =
        memchr(lines->buffer + lines->scanned, lines->separator, lines->end - lines->scanned);

    *line = lines->buffer + lines->start;
    if (separator == NULL)
        return take_rest(lines, length);
    *length = (size_t)(separator - *line);
    lines->start = lines->scanned = lines->start + *length + 1;
    return LINE_READY;
}

/* Moves the unfinished line to the start of the buffer, and grows the buffer if it is full. */
static bool make_room(struct lines *lines)
{
    if (lines->start > 0) {
        memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
        lines->scanned = lines->end -= lines->start;
        lines->start = 0;
    }

    size_t needed = lines->end < SMALLEST_BUFFER ? SMALLEST_BUFFER : lines->end + 1;
    char *buffer = cby_array_grow(lines->buffer, &lines->capacity, needed, 1);

    if (buffer == NULL)
        return false;
    lines->buffer = buffer;
    return true;
}

static void skip_to_separator(struct lines *lines)
{
    const char *separator = memchr(lines->buffer, lines->separator, lines->end);

    lines->skipping = separator == NULL;
    lines->start = lines->skipping ? lines->end : (size_t)(separator - lines->buffer) + 1;
    lines->scanned = lines->start;
}

bool lines_fill(struct lines *lines)
{
    if (!make_room(lines))
        return false;

    /* Read no further than the longest line and its separator, so that a longer line is caught. */
    size_t usable = lines->capacity <= LINE_LIMIT ? lines->capacity : LINE_LIMIT + 1;
    ssize_t count = stream_read(STDIN_FILENO, lines->buffer + lines->end, usable - lines->end);

    if (count < 0)
        return false;
    lines->end += (size_t)count;
    lines->ended = count == 0;
    if (lines->skipping)
        skip_to_separator(lines);
    return true;
}

void lines_free(struct lines *lines)
{
    free(lines->buffer);
}
