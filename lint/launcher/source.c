/* Turns the byte offsets that clang-tidy exports into lines and columns. */
#include "source.h"

#include "alloc.h"
#include "utf8.h"

#include <ctype.h>

static bool is_break(char byte)
{
    return byte == '\n' || byte == '\r';
}

static const char *line_start(const char *first, const char *at)
{
    while (at > first && !is_break(at[-1]))
        at--;
    return at;
}

static const char *line_end(const char *at, const char *last)
{
    while (at < last && !is_break(*at))
        at++;
    return at;
}

/* LF, CRLF and a lone CR each end a line, as they do for clang. */
static size_t line_number(const char *first, const char *at)
{
    size_t line = 1;

    for (const char *byte = first; byte < at; byte++)
        if (*byte == '\n' || (*byte == '\r' && byte[1] != '\n'))
            line++;
    return line;
}

/* A byte that is not UTF-8 is taken for one character of some older encoding. */
static size_t utf16_length(const char *from, const char *to)
{
    size_t length = 0;

    while (from < to) {
        size_t step = utf8_length(from, (size_t)(to - from));
        length += step == 4 ? 2 : 1;
        from += step > 0 ? step : 1;
    }
    return length;
}

static char *neighbours(const char *first, const char *start, const char *end, const char *last)
{
    while (start > first && isspace((unsigned char)start[-1]))
        start--;
    while (end < last && isspace((unsigned char)*end))
        end++;
    const char *above = line_start(first, start);
    return format("%.*s\n%.*s", (int)(start - above), above, (int)(line_end(end, last) - end), end);
}

bool source_locate(const struct source *source, size_t offset, struct location *location)
{
    if (offset > source->size)
        return false;
    size_t bom = bom_length(source->text);
    const char *first = source->text + bom;
    const char *last = source->text + source->size;
    const char *at = offset < bom ? first : source->text + offset;
    const char *start = line_start(first, at);
    const char *end = line_end(at, last);

    location->line = line_number(first, at);
    location->column = (size_t)(at - start) + 1;
    location->utf16_column = utf16_length(start, at) + 1;
    location->line_text = copy_n(start, (size_t)(end - start));
    location->neighbours = neighbours(first, start, end, last);
    return true;
}

void location_free(struct location *location)
{
    free(location->path);
    free(location->line_text);
    free(location->neighbours);
    *location = (struct location){0};
}
