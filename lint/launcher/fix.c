/* Chooses the fixes that can be applied together, and applies them one file at a time. */
#include "fix.h"

#include "alloc.h"
#include "compare.h"
#include "message.h"
#include "replace.h"
#include "text.h"

#include <stdio.h>

struct edit {
    const struct replacement *replacement;
    size_t finding; /* its index */
};

struct edits {
    struct edit *items;
    size_t count;
};

static int compare_edits(const void *left, const void *right)
{
    const struct edit *a = left;
    const struct edit *b = right;
    int order = replacement_compare(a->replacement, b->replacement);

    return order != 0 ? order : compare_sizes(a->finding, b->finding);
}

static struct edits collect_edits(const struct findings *findings)
{
    struct edits edits = {0};

    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        for (size_t j = 0; !finding->known && j < finding->replacement_count; j++) {
            edits.items = grow(edits.items, edits.count, sizeof(*edits.items));
            edits.items[edits.count++] = (struct edit){&finding->replacements[j], i};
        }
    }
    if (edits.count > 1)
        qsort(edits.items, edits.count, sizeof(*edits.items), compare_edits);
    return edits;
}

/* Equal replacements are made once. Different ones at the same place have no right order. */
static bool conflict(const struct replacement *first, const struct replacement *second)
{
    return first->start.source == second->start.source &&
           (second->start.offset < first->end.offset ||
            second->start.offset == first->start.offset) &&
           replacement_compare(first, second) != 0;
}

static void report_overlap(const struct finding *finding, const struct options *options)
{
    char reason[] = "its fix overlaps another";
    char *line =
        text_heading(&(struct remark){finding->remarks[0].location, reason}, "not fixed", options);

    print_error("%s [%s]", line, finding->check);
    free(line);
}

/* Drops every edit of a finding if one of them conflicts with an earlier edit. */
static void drop_conflicts(struct edits *edits, const struct analysis *analysis)
{
    bool *dropped = must_alloc(calloc(analysis->findings.count + 1, sizeof(*dropped)));
    const struct replacement *previous = NULL;
    size_t kept = 0;

    for (size_t i = 0; i < edits->count; i++) {
        const struct edit *edit = &edits->items[i];
        if (dropped[edit->finding])
            continue;
        dropped[edit->finding] = previous != NULL && conflict(previous, edit->replacement);
        if (dropped[edit->finding])
            report_overlap(&analysis->findings.items[edit->finding], analysis->options);
        else
            previous = edit->replacement;
    }
    for (size_t i = 0; i < edits->count; i++)
        if (!dropped[edits->items[i].finding])
            edits->items[kept++] = edits->items[i];
    edits->count = kept;
    free(dropped);
}

static bool is_repeat(const struct edits *edits, size_t i)
{
    return i > 0 &&
           replacement_compare(edits->items[i - 1].replacement, edits->items[i].replacement) == 0;
}

static char *edited_text(const struct source *source, const struct edits *edits, size_t *size)
{
    char *text;
    FILE *stream = must_alloc(open_memstream(&text, size));
    size_t done = 0;

    for (size_t i = 0; i < edits->count; i++) {
        const struct replacement *replacement = edits->items[i].replacement;
        if (is_repeat(edits, i))
            continue;
        fwrite(source->text + done, 1, replacement->start.offset - done, stream);
        fputs(replacement->text, stream);
        done = replacement->end.offset;
    }
    fwrite(source->text + done, 1, source->size - done, stream);
    bool complete = !ferror(stream);
    return must_alloc(fclose(stream) == 0 && complete ? text : NULL);
}

static void report_edit(const struct edit *edit, const struct analysis *analysis)
{
    const struct location *start = &edit->replacement->start;
    char *change =
        format("'%.*s' is now '%s'", (int)(edit->replacement->end.offset - start->offset),
               start->source->text + start->offset, edit->replacement->text);
    char *line = text_heading(&(struct remark){*start, change}, "fixed", analysis->options);

    print_error("%s [%s]", line, analysis->findings.items[edit->finding].check);
    free(line);
    free(change);
}

/* Returns NULL, or why the file was left as it is. */
static char *fix_file(struct analysis *analysis, const struct source *source,
                      const struct edits *edits)
{
    const struct input *input = table_get(&analysis->inputs.by_path, source->path);
    size_t size;

    if (input == NULL || !input->compiled)
        return copy("it was not parsed without errors");
    char *text = edited_text(source, edits, &size);
    char *problem = replace_file(&analysis->inputs, source->path, text, size);
    free(text);
    for (size_t i = 0; problem == NULL && i < edits->count; i++)
        if (!is_repeat(edits, i))
            report_edit(&edits->items[i], analysis);
    return problem;
}

struct fix_outcome fix_apply(struct analysis *analysis)
{
    struct edits edits = collect_edits(&analysis->findings);
    struct fix_outcome outcome = {0};

    drop_conflicts(&edits, analysis);
    for (size_t first = 0, end = 0; first < edits.count; first = end) {
        const struct source *source = edits.items[first].replacement->start.source;
        while (end < edits.count && edits.items[end].replacement->start.source == source)
            end++;
        char *problem =
            fix_file(analysis, source, &(struct edits){edits.items + first, end - first});
        if (problem != NULL)
            print_error("%s: not fixed: %s", options_display_path(analysis->options, source->path),
                        problem);
        outcome.failed_files += problem != NULL;
        outcome.changed_files += problem == NULL;
        free(problem);
    }
    free(edits.items);
    return outcome;
}
