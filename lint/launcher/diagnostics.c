/* Reads the YAML that clang-tidy writes for --export-fixes. */
#include "diagnostics.h"

#include "alloc.h"
#include "compare.h"
#include "document.h"
#include "path.h"
#include "source.h"

#include <stdio.h>
#include <string.h>

/* LLVM's YAML writer ends a string with U+FFFD at the first byte that is not UTF-8. */
static const char truncation_mark[] = "\xef\xbf\xbd";

struct reader {
    yaml_document_t document;
    const char *directory;
    struct table *sources;
    const char *printed; /* clang-tidy's standard output, from the last match on */
    char *problem;
};

static void complain(struct reader *reader, char *problem)
{
    if (reader->problem == NULL)
        reader->problem = problem;
    else
        free(problem);
}

static const struct source *find_source(struct reader *reader, const char *name)
{
    char *file = path_join(reader->directory, name);
    const struct source *source = sources_get(reader->sources, file);

    free(file);
    return source;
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
        found = source_locate(find_source(reader, candidate), offset, &remark->location) &&
                is_printed_as(end, remark);
        if (found)
            reader->printed = end;
        else
            remark->location = (struct location){0};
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
    if (!source_locate(find_source(reader, name), offset, &remark->location) &&
        !(ends_with(name, truncation_mark) && locate_truncated(reader, name, offset, remark)))
        complain(reader, format("cannot find offset %zu in %s", offset, name));
}

/* Returns false if the note is not the one in which the plugin grades a finding. */
static bool read_grades(const char *note, struct finding *finding)
{
    char severity[8];
    char precision[8];

    if (note == NULL ||
        sscanf(note, "cubby-lint: severity=%7s precision=%7s", severity, precision) != 2)
        return false;
    for (enum grade grade = 0; grade < GRADE_COUNT; grade++) {
        if (equal(severity, grade_names[grade]))
            finding->severity = grade;
        if (equal(precision, grade_names[grade]))
            finding->precision = grade;
    }
    return true;
}

/* Returns false if the YAML lost part of the text or of the file's name. */
static bool read_replacement(struct reader *reader, const yaml_node_t *node,
                             const char *warning_name, struct finding *finding)
{
    const char *name = document_text(&reader->document, node, "FilePath");
    const char *offset = document_text(&reader->document, node, "Offset");
    const char *length = document_text(&reader->document, node, "Length");
    const char *text = document_text(&reader->document, node, "ReplacementText");
    struct replacement replacement;

    if (name == NULL || offset == NULL || length == NULL || text == NULL) {
        complain(reader, copy("clang-tidy exported an incomplete fix"));
        return false;
    }
    const struct source *source = warning_name != NULL && equal(name, warning_name)
                                      ? finding->remarks[0].location.source
                                      : find_source(reader, name);
    if (ends_with(text, truncation_mark) || (source == NULL && ends_with(name, truncation_mark)))
        return false;
    size_t start = strtoul(offset, NULL, 10);
    size_t end = start + strtoul(length, NULL, 10);
    if (end < start || !source_locate(source, start, &replacement.start) ||
        !source_locate(source, end, &replacement.end)) {
        complain(reader, format("cannot find the fix at offset %zu in %s", start, name));
        return false;
    }
    replacement.text = copy(text);
    finding_add_replacement(finding, replacement);
    return true;
}

/* A fix is kept whole or not at all, and only within one file, which can be replaced atomically. */
static void read_fix(struct reader *reader, const yaml_node_t *warning, struct finding *finding)
{
    const yaml_node_t *list = document_member(&reader->document, warning, "Replacements");
    const char *name = document_text(&reader->document, warning, "FilePath");
    const yaml_node_t *node;

    for (size_t i = 0; (node = document_item(&reader->document, list, i)) != NULL; i++) {
        if (!read_replacement(reader, node, name, finding) ||
            finding->replacements[i].start.source != finding->replacements[0].start.source) {
            finding_drop_fix(finding);
            return;
        }
    }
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
        complain(reader, copy("clang-tidy exported a diagnostic with no name or message"));
        return;
    }
    bool is_finding = starts_with(check, "cubby-") && !starts_with(text, LIMIT_PREFIX);
    struct finding *finding = findings_add(is_finding ? findings : errors, check);
    finding->severity = finding->precision = GRADE_MEDIUM;
    read_remark(reader, warning, finding);
    const yaml_node_t *note;
    for (size_t i = 0; (note = document_item(document, notes, i)) != NULL; i++)
        if (!read_grades(document_text(document, note, "Message"), finding))
            read_remark(reader, note, finding);
    if (is_finding)
        read_fix(reader, warning, finding);
}

char *diagnostics_read(const struct process *process, const char *directory, struct table *sources,
                       struct findings *findings, struct findings *errors)
{
    struct reader reader = {
        .directory = directory, .sources = sources, .printed = process->texts[STREAM_OUT]};
    char *problem = document_load(&reader.document, process->texts[STREAM_EXPORT]);

    if (problem != NULL) {
        complain(&reader, format("clang-tidy's report is not YAML: %s", problem));
        free(problem);
        return reader.problem;
    }
    const yaml_node_t *root = yaml_document_get_root_node(&reader.document);
    const yaml_node_t *list = document_member(&reader.document, root, "Diagnostics");
    const yaml_node_t *node;
    if (list == NULL && (root != NULL || strstr(reader.printed, " [cubby-") != NULL))
        complain(&reader, copy("clang-tidy's report lacks its diagnostics"));
    for (size_t i = 0; (node = document_item(&reader.document, list, i)) != NULL; i++)
        read_diagnostic(&reader, node, findings, errors);
    yaml_document_delete(&reader.document);
    return reader.problem;
}
