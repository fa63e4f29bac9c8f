/* Prints findings in clang's form, which editors and CI systems know how to read. */
#include "text.h"

#include "alloc.h"
#include "source.h"
#include "utf8.h"

#include <stdio.h>
#include <sys/param.h>

/* Longer source lines are not quoted: a generated one can be megabytes long. */
enum {
    MAX_QUOTED_LINE = 1000
};

char *text_heading(const struct remark *remark, const char *level, const struct options *options)
{
    const struct location *location = &remark->location;

    if (location->source == NULL)
        return format("%s: %s", level, remark->text);
    return format("%s:%zu:%zu: %s: %s", options_display_path(options, location->source->path),
                  location->line, location->column, level, remark->text);
}

static void print_quote(const struct location *location)
{
    struct span text = source_line(location->source, location->line);

    if (location->source == NULL || text.length > MAX_QUOTED_LINE)
        return;
    char *line = escape_n(text.text, text.length);
    char *before = escape_n(text.text, MIN(text.length, location->column - 1));
    printf("%5zu | %s\n%*s | ", location->line, line, snprintf(NULL, 0, "%5zu", location->line),
           "");
    for (const char *byte = before; *byte != '\0'; byte++)
        if (((unsigned char)*byte & 0xc0) != 0x80)
            putchar(*byte == '\t' ? '\t' : ' ');
    puts("^");
    free(before);
    free(line);
}

static void print_finding(const struct finding *finding, const struct options *options)
{
    for (size_t i = 0; i < finding->remark_count; i++) {
        char *heading = text_heading(&finding->remarks[i], i == 0 ? "warning" : "note", options);
        char *line = i == 0 ? format("%s [%s]", heading, finding->check) : copy(heading);
        char *safe = escape(line);
        puts(safe);
        print_quote(&finding->remarks[i].location);
        free(safe);
        free(line);
        free(heading);
    }
}

void text_print(const struct findings *findings, const struct options *options)
{
    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].known)
            print_finding(&findings->items[i], options);
}
