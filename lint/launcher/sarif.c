/* Prints findings as SARIF 2.1.0, with no time or job order, so that it is reproducible. */
#include "sarif.h"

#include "alloc.h"
#include "compare.h"
#include "fingerprint.h"
#include "line_hash.h"
#include "path.h"
#include "rules.h"
#include "source.h"
#include "uri.h"
#include "utf8.h"

#include <stdio.h>
#include <string.h>

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
static const char base_id[] = "SRCROOT";
/* For each grade of severity: SARIF's level, and a score in GitHub's band of the same name. */
static const char *const levels[GRADE_COUNT] = {"error", "warning", "note"};
static const char *const scores[GRADE_COUNT] = {"7.5", "5.5", "2.5"};

static void set(json_t *object, const char *key, json_t *value)
{
    must_alloc(json_object_set_new(object, key, value) == 0 ? object : NULL);
}

static void append(json_t *array, json_t *value)
{
    must_alloc(json_array_append_new(array, value) == 0 ? array : NULL);
}

/* Escapes braces and "](": in a SARIF message, "{0}" is a placeholder and "[a](b)" a link. */
static json_t *message(const char *text)
{
    char *safe = escape(text);
    char *plain = must_alloc(calloc(strlen(safe) + 1, 2));
    char *end = plain;

    for (const char *byte = safe; *byte != '\0'; byte++) {
        if (*byte == '{' || *byte == '}')
            *end++ = *byte;
        else if (*byte == ']' && byte[1] == '(')
            *end++ = '\\';
        *end++ = *byte;
    }
    json_t *result = must_alloc(json_pack("{ss}", "text", plain));
    free(plain);
    free(safe);
    return result;
}

static json_t *artifact(const char *path, const struct options *options)
{
    char *uri = uri_from_path(options->project, path);
    bool relative = path_beneath(options->project, path) != NULL;
    json_t *object = json_pack("{ss ss*}", "uri", uri, "uriBaseId", relative ? base_id : NULL);

    free(uri);
    return must_alloc(object);
}

/* `end` may be NULL. */
static json_t *region(const struct location *start, const struct location *end)
{
    json_t *object = must_alloc(json_pack("{sI sI}", "startLine", (json_int_t)start->line,
                                          "startColumn", (json_int_t)location_utf16_column(start)));

    if (end != NULL) {
        set(object, "endLine", json_integer((json_int_t)end->line));
        set(object, "endColumn", json_integer((json_int_t)location_utf16_column(end)));
    }
    return object;
}

static json_t *location_object(const struct location *location, const struct options *options)
{
    if (location->source == NULL)
        return must_alloc(json_object());
    return must_alloc(json_pack("{s{so so}}", "physicalLocation", "artifactLocation",
                                artifact(location->source->path, options), "region",
                                region(location, NULL)));
}

static json_t *notes(const struct finding *finding, const struct options *options)
{
    json_t *list = must_alloc(json_array());
    char digits[FINGERPRINT_SIZE];

    for (size_t i = 1; i < finding->remark_count; i++) {
        const struct location *location = &finding->remarks[i].location;
        json_t *note = location_object(location, options);
        set(note, "id", json_integer((json_int_t)i));
        set(note, "message", message(finding->remarks[i].text));
        if (finding_is_use(finding, i) && location->source != NULL)
            set(note, "properties",
                json_pack("{ss}", LINE_KEY, fingerprint_line(finding->check, location, digits)));
        append(list, note);
    }
    return list;
}

static json_t *fingerprints(const struct finding *finding, struct table *line_hashes)
{
    const struct location *location = &finding->remarks[0].location;
    json_t *object = must_alloc(json_object());
    char digits[FINGERPRINT_SIZE];

    set(object, TRACE_KEY, json_string(fingerprint_trace(finding, digits)));
    set(object, CONTEXT_KEY, json_string(fingerprint_context(location, digits)));
    set(object, LINE_KEY, json_string(fingerprint_line(finding->check, location, digits)));
    if (location->source != NULL) {
        char *hash = line_hash(line_hashes, location);
        set(object, "primaryLocationLineHash", json_string(hash));
        free(hash);
    }
    return object;
}

/* All of a finding's replacements are in one file. */
static json_t *fix(const struct finding *finding, const struct options *options)
{
    const char *path = finding->replacements[0].start.source->path;
    json_t *list = must_alloc(json_array());

    for (size_t i = 0; i < finding->replacement_count; i++) {
        const struct replacement *replacement = &finding->replacements[i];
        append(list, json_pack("{so s{ss}}", "deletedRegion",
                               region(&replacement->start, &replacement->end), "insertedContent",
                               "text", replacement->text));
    }
    return must_alloc(json_pack("{s[{so so}]}", "artifactChanges", "artifactLocation",
                                artifact(path, options), "replacements", list));
}

static json_t *grades(enum grade severity, enum grade precision)
{
    return must_alloc(json_pack("{ss ss ss}", "severity", grade_names[severity],
                                "security-severity", scores[severity], "precision",
                                grade_names[precision]));
}

static json_t *result(const struct finding *finding, struct table *line_hashes,
                      const struct options *options)
{
    const struct remark *warning = &finding->remarks[0];
    const struct rule *rule = rule_find(finding->check);
    json_t *object = must_alloc(json_pack("{ss}", "ruleId", finding->check));

    if (rule != NULL)
        set(object, "ruleIndex", json_integer(rule - rules));
    set(object, "level", json_string(levels[finding->severity]));
    set(object, "message", message(warning->text));
    if (warning->location.source != NULL)
        set(object, "locations", json_pack("[o]", location_object(&warning->location, options)));
    if (finding->remark_count > 1)
        set(object, "relatedLocations", notes(finding, options));
    set(object, "partialFingerprints", fingerprints(finding, line_hashes));
    if (finding->replacement_count > 0)
        set(object, "fixes", json_pack("[o]", fix(finding, options)));
    if (options->baseline != NULL)
        set(object, "baselineState", json_string("new"));
    set(object, "properties", grades(finding->severity, finding->precision));
    return object;
}

/* GitHub reads security-severity and precision from the rule alone, and level from the result. */
static json_t *rule_object(const struct rule *rule)
{
    json_t *properties = grades(rule->severity, rule->precision);

    set(properties, "tags", json_pack("[s s+]", "security", "external/cwe/cwe-", rule->weakness));
    return json_pack("{ss s{ss} s{ss} s{ss} s{ss} so}", "id", rule->name, "shortDescription",
                     "text", rule->summary, "fullDescription", "text", rule->advice, "help", "text",
                     rule->advice, "defaultConfiguration", "level", levels[rule->severity],
                     "properties", properties);
}

static json_t *tool(void)
{
    json_t *list = must_alloc(json_array());

    for (size_t i = 0; i < rule_count; i++)
        append(list, rule_object(&rules[i]));
    return must_alloc(json_pack("{s{ss ss so}}", "driver", "name", "cubby-lint", "version",
                                CUBBY_VERSION, "rules", list));
}

static json_t *notification(const struct unit *unit, const struct options *options)
{
    char *text =
        format("not fully analysed: %s%s%s", unit->failure, unit->details.count > 0 ? ": " : "",
               unit->details.count > 0 ? unit->details.items[0] : "");
    json_t *object =
        json_pack("{ss so s[{s{so}}]}", "level", "error", "message", message(text), "locations",
                  "physicalLocation", "artifactLocation", artifact(unit->path, options));

    free(text);
    return object;
}

static json_t *invocation(const struct units *units, const struct options *options)
{
    json_t *list = must_alloc(json_array());

    for (size_t i = 0; i < units->count; i++)
        if (units->items[i].failure != NULL)
            append(list, notification(&units->items[i], options));
    return must_alloc(json_pack("{sb so}", "executionSuccessful", json_array_size(list) == 0,
                                "toolExecutionNotifications", list));
}

void sarif_print(const struct findings *findings, const struct units *units,
                 const struct options *options)
{
    json_t *results = must_alloc(json_array());
    char *base = uri_from_path(NULL, options->project);
    struct table line_hashes = {0};

    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].known)
            append(results, result(&findings->items[i], &line_hashes, options));
    table_free(&line_hashes, free);
    json_t *run = json_pack("{so s[o] s{s{ss+}} ss so}", "tool", tool(), "invocations",
                            invocation(units, options), "originalUriBaseIds", base_id, "uri", base,
                            ends_with(base, "/") ? "" : "/", "columnKind", "utf16CodeUnits",
                            "results", results);
    json_t *log = json_pack("{ss ss s[o]}", "$schema", schema, "version", "2.1.0", "runs", run);
    char *text = must_alloc(json_dumps(must_alloc(log), JSON_INDENT(2)));
    puts(text);
    free(text);
    json_decref(log);
    free(base);
}
