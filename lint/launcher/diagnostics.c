/* Reads the YAML that clang-tidy writes for --export-fixes. */
#include "diagnostics.h"

#include "alloc.h"
#include "compare.h"
#include "document.h"
#include "file.h"
#include "path.h"
#include "source.h"

#include <string.h>

/* LLVM's YAML writer ends a string with U+FFFD at the first byte that is not UTF-8. */
static const char truncation_mark[] = "\xef\xbf\xbd";

struct reader {
    yaml_document_t document;
    struct unit *unit;
    const char *printed; /* clang-tidy's standard output, from the last match on */
    char *path;          /* of the cached source: the next location is likely to be in it too */
    struct source source;
};

static bool locate(struct reader *reader, const char *name, size_t offset,
                   struct location *location)
{
    char *file = path_join(reader->unit->directory, name);

    if (reader->path == NULL || !equal(reader->path, file)) {
        free(reader->path);
        free(reader->source.text);
        reader->path = copy(file);
        reader->source.text = read_file(file, &reader->source.size);
    }
    bool found = reader->source.text != NULL && source_locate(&reader->source, offset, location);
    if (found)
        location->path = path_canonical(file);
    free(file);
    return found;
}

/* Whether the printed text, which follows a file name, has this remark's line and text. */
static bool is_printed_as(const char *printed, const struct remark *remark)
{
    char *line = copy_n(printed, strcspn(printed, "\n"));
    char *location = format(":%zu:", remark->location.line);
    bool same = starts_with(line, location) && strstr(line, remark->text) != NULL;

    free(location);
    free(line);
    return same;
}

/* Recovers a truncated file name from clang-tidy's output, which is in the same order. */
static bool locate_truncated(struct reader *reader, const char *name, size_t offset,
                             struct remark *remark)
{
    char *start = copy_n(name, strlen(name) - strlen(truncation_mark));
    bool found = false;

    for (const char *at = reader->printed; !found && *at != '\0'; at++) {
        if (!starts_with(at, start))
            continue;
        const char *end = at + strlen(start) + strcspn(at + strlen(start), ":\n");
        char *candidate = copy_n(at, (size_t)(end - at));
        found = locate(reader, candidate, offset, &remark->location) && is_printed_as(end, remark);
        if (found)
            reader->printed = end;
        else
            location_free(&remark->location);
        free(candidate);
    }
    free(start);
    return found;
}

static void read_remark(struct reader *reader, const yaml_node_t *node, struct finding *finding)
{
    const char *text = document_text(&reader->document, node, "Message");
    const char *name = document_text(&reader->document, node, "FilePath");
    const char *digits = document_text(&reader->document, node, "FileOffset");
    struct remark *remark = finding_add_remark(finding, text != NULL ? text : "");

    if (name == NULL || name[0] == '\0' || digits == NULL)
        return;
    size_t offset = strtoul(digits, NULL, 10);
    if (!locate(reader, name, offset, &remark->location) &&
        !(ends_with(name, truncation_mark) && locate_truncated(reader, name, offset, remark)))
        unit_fail(reader->unit, format("cannot find offset %zu in %s", offset, name));
}

static void read_diagnostic(struct reader *reader, const yaml_node_t *node,
                            struct findings *findings, struct findings *errors)
{
    yaml_document_t *document = &reader->document;
    const yaml_node_t *warning = document_member(document, node, "DiagnosticMessage");
    const yaml_node_t *notes = document_member(document, node, "Notes");
    const char *check = document_text(document, node, "DiagnosticName");
    const char *text = document_text(document, warning, "Message");

    if (check == NULL || text == NULL) {
        unit_fail(reader->unit, copy("clang-tidy exported a diagnostic with no name or message"));
        return;
    }
    bool is_finding = starts_with(check, "cubby-") && !starts_with(text, LIMIT_PREFIX);
    struct finding *finding = findings_add(is_finding ? findings : errors, check);
    read_remark(reader, warning, finding);
    const yaml_node_t *note;
    for (size_t i = 0; (note = document_item(document, notes, i)) != NULL; i++)
        read_remark(reader, note, finding);
}

void diagnostics_read(struct unit *unit, const struct process *process, struct findings *findings,
                      struct findings *errors)
{
    struct reader reader = {.unit = unit, .printed = process->texts[STREAM_OUT]};
    char *problem = document_load(&reader.document, process->texts[STREAM_EXPORT]);

    if (problem != NULL) {
        unit_fail(unit, format("clang-tidy's report is not YAML: %s", problem));
        free(problem);
        return;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&reader.document);
    const yaml_node_t *list = document_member(&reader.document, root, "Diagnostics");
    const yaml_node_t *node;
    if (list == NULL && (root != NULL || strstr(reader.printed, " [cubby-") != NULL))
        unit_fail(unit, copy("clang-tidy's report lacks its diagnostics"));
    for (size_t i = 0; (node = document_item(&reader.document, list, i)) != NULL; i++)
        read_diagnostic(&reader, node, findings, errors);
    yaml_document_delete(&reader.document);
    free(reader.path);
    free(reader.source.text);
}
