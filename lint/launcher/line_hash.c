/*
 * Hashes lines as github/codeql-action does: a polynomial of the first 100 UTF-16 code units from
 * the start of the line on, with blanks left out and each line break as LF. A count tells equal
 * hashes in one file apart.
 */
#include "line_hash.h"

#include "alloc.h"
#include "compare.h"
#include "utf8.h"

#include <inttypes.h>

enum {
    WINDOW = 100,
    MULTIPLIER = 37,
    END_OF_FILE = 0xffff
};

struct hashed_line {
    uint64_t hash;
    size_t line;
    size_t occurrence;
};

struct window {
    uint64_t hash;
    size_t length;
};

static void add_unit(struct window *window, unsigned long unit)
{
    if (window->length++ < WINDOW)
        window->hash = window->hash * MULTIPLIER + unit;
}

static uint64_t hash_from(const char *at, const char *end)
{
    struct window window = {0};

    while (at < end && window.length < WINDOW) {
        unsigned long code;
        at += utf8_decode(at, (size_t)(end - at), &code);
        if (code == ' ' || code == '\t' || (code == '\r' && *at == '\n'))
            continue;
        if (code > 0xffff) {
            add_unit(&window, 0xd800 + ((code - 0x10000) >> 10));
            add_unit(&window, 0xdc00 + (code & 0x3ff));
        } else {
            add_unit(&window, code == '\r' ? '\n' : code);
        }
    }
    add_unit(&window, END_OF_FILE);
    while (window.length < WINDOW)
        add_unit(&window, 0);
    return window.hash;
}

static int by_line(const void *left, const void *right)
{
    const struct hashed_line *a = left;
    const struct hashed_line *b = right;

    return compare_sizes(a->line, b->line);
}

static int by_hash(const void *left, const void *right)
{
    const struct hashed_line *a = left;
    const struct hashed_line *b = right;

    return a->hash != b->hash ? (a->hash > b->hash) - (a->hash < b->hash) : by_line(a, b);
}

/* A byte order mark counts as part of the first line. */
static struct hashed_line *hash_lines(const struct source *source)
{
    size_t count = source->line_count;
    struct hashed_line *lines = must_alloc(calloc(count, sizeof(*lines)));

    for (size_t i = 0; i < count; i++) {
        const char *start = source->text + (i > 0 ? source->line_offsets[i] : 0);
        lines[i] = (struct hashed_line){hash_from(start, source->text + source->size), i, 1};
    }
    qsort(lines, count, sizeof(*lines), by_hash);
    for (size_t i = 1; i < count; i++)
        if (lines[i].hash == lines[i - 1].hash)
            lines[i].occurrence = lines[i - 1].occurrence + 1;
    qsort(lines, count, sizeof(*lines), by_line);
    return lines;
}

char *line_hash(struct table *files, const struct location *location)
{
    const struct hashed_line *lines = table_get(files, location->source->path);

    if (lines == NULL)
        lines = table_add(files, location->source->path, hash_lines(location->source));
    const struct hashed_line *line = &lines[location->line - 1];
    return format("%" PRIx64 ":%zu", line->hash, line->occurrence);
}
