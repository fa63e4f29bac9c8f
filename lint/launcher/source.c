/* Turns the byte offsets that clang-tidy exports into lines and columns. */
#include "source.h"

#include "alloc.h"
#include "compare.h"
#include "file.h"
#include "path.h"
#include "utf8.h"

#include <string.h>

static void add_line(struct source *source, size_t offset)
{
    source->line_offsets = grow(source->line_offsets, source->line_count, sizeof(offset));
    source->line_offsets[source->line_count++] = offset;
}

/* LF, CRLF and a lone CR each end a line, as they do for clang. */
static void find_lines(struct source *source)
{
    const char *text = source->text;

    add_line(source, bom_length(text));
    for (size_t i = 0; i < source->size; i++)
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            add_line(source, i + 1);
}

static struct source *load(struct table *sources, const char *path)
{
    size_t size;
    char *text = read_file(path, &size);

    if (text == NULL)
        return NULL;
    struct source *source = must_alloc(malloc(sizeof(*source)));
    *source = (struct source){.path = copy(path), .text = text, .size = size};
    find_lines(source);
    return table_add(sources, path, source);
}

const struct source *sources_get(struct table *sources, const char *path)
{
    const struct source *source = table_get(sources, path);

    if (source != NULL)
        return source;
    char *canonical = path_canonical(path);
    source = table_get(sources, canonical);
    if (source == NULL)
        source = load(sources, canonical);
    free(canonical);
    return source;
}

static void source_free(void *item)
{
    struct source *source = item;

    free(source->path);
    free(source->text);
    free(source->line_offsets);
    free(source);
}

void sources_free(struct table *sources)
{
    table_free(sources, source_free);
}

bool source_locate(const struct source *source, size_t offset, struct location *location)
{
    if (source == NULL || offset > source->size)
        return false;
    size_t low = 0;
    size_t high = source->line_count;

    if (offset < source->line_offsets[0])
        offset = source->line_offsets[0];
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (source->line_offsets[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    *location = (struct location){source, offset, low + 1, offset - source->line_offsets[low] + 1};
    return true;
}

struct span source_line(const struct source *source, size_t line)
{
    if (source == NULL || line == 0 || line > source->line_count)
        return (struct span){"", 0};
    const char *text = source->text + source->line_offsets[line - 1];
    return (struct span){text, strcspn(text, "\r\n")};
}

/* A byte that is not UTF-8 is taken for one character of some older encoding. */
size_t location_utf16_column(const struct location *location)
{
    const char *end = location->source->text + location->offset;
    size_t column = 1;

    for (const char *at = end - (location->column - 1); at < end;) {
        size_t step = utf8_length(at, (size_t)(end - at));
        column += step == 4 ? 2 : 1;
        at += step > 0 ? step : 1;
    }
    return column;
}

int location_compare(const struct location *a, const struct location *b)
{
    if (a->source == b->source)
        return compare_sizes(a->offset, b->offset);
    return strcmp(a->source != NULL ? a->source->path : "",
                  b->source != NULL ? b->source->path : "");
}
