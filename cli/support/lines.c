/* Splitting standard input. stdio cannot say when it is about to wait, nor bound a line. */
#include "support/lines.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_SIZE ((size_t)64 << 10)
#define LINE_LIMIT ((size_t)LINE_LIMIT_MIB << 20)

/* What is left in the buffer has no separator. */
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

/* The buffer stops at the longest line and its separator, so a longer line always fills it. */
static bool make_room(struct lines *lines)
{
    if (lines->start > 0) {
        memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
        lines->scanned = lines->end -= lines->start;
        lines->start = 0;
    }
    if (lines->end < lines->size)
        return true;

    size_t size = lines->size == 0 ? BLOCK_SIZE : 2 * lines->size;

    size = size < LINE_LIMIT ? size : LINE_LIMIT + 1;

    char *buffer = realloc(lines->buffer, size);

    if (buffer == NULL)
        return false;
    lines->buffer = buffer;
    lines->size = size;
    return true;
}

/* A runtime may hand over a non-blocking pipe. */
static ssize_t read_waiting(char *buffer, size_t size)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};

    for (;;) {
        ssize_t count = read(STDIN_FILENO, buffer, size);

        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count;
        if (poll(&input, 1, -1) < 0 && errno != EINTR)
            return -1;
    }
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

    ssize_t count = read_waiting(lines->buffer + lines->end, lines->size - lines->end);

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
