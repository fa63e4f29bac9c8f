/* Prints findings as SARIF 2.1.0, with no time or job order, so that it is reproducible. */
#include "sarif.h"

#include "alloc.h"
#include "compare.h"
#include "fingerprint.h"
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

static json_t *location_object(const struct location *location, const struct options *options)
{
    if (location->path == NULL)
        return must_alloc(json_object());
    char *uri = uri_from_path(options->project, location->path);
    bool relative = path_beneath(options->project, location->path) != NULL;
    json_t *physical = must_alloc(json_pack("{s{ss ss*}}", "artifactLocation", "uri", uri,
                                            "uriBaseId", relative ? base_id : NULL));
    free(uri);
    if (location->line > 0)
        set(physical, "region",
            json_pack("{sI sI}", "startLine", (json_int_t)location->line, "startColumn",
                      (json_int_t)location->utf16_column));
    return must_alloc(json_pack("{so}", "physicalLocation", physical));
}

static json_t *notes(const struct finding *finding, const struct options *options)
{
    json_t *list = must_alloc(json_array());

    for (size_t i = 1; i < finding->remark_count; i++) {
        json_t *note = location_object(&finding->remarks[i].location, options);
        set(note, "id", json_integer((json_int_t)i));
        set(note, "message", message(finding->remarks[i].text));
        append(list, note);
    }
    return list;
}

static json_t *result(const struct finding *finding, const struct options *options)
{
    const struct remark *warning = &finding->remarks[0];
    const struct rule *rule = rule_find(finding->check);
    json_t *object = must_alloc(json_pack("{ss}", "ruleId", finding->check));

    if (rule != NULL)
        set(object, "ruleIndex", json_integer(rule - rules));
    set(object, "level", json_string("warning"));
    set(object, "message", message(warning->text));
    if (warning->location.path != NULL)
        set(object, "locations", json_pack("[o]", location_object(&warning->location, options)));
    if (finding->remark_count > 1)
        set(object, "relatedLocations", notes(finding, options));
    set(object, "partialFingerprints", finding_fingerprints(finding));
    if (options->baseline != NULL)
        set(object, "baselineState", json_string("new"));
    return object;
}

static json_t *tool(void)
{
    json_t *list = must_alloc(json_array());

    for (const struct rule *rule = rules; rule < rules + rule_count; rule++)
        append(list, json_pack("{ss s{ss} s{ss} s{ss} s{ss} s{s[s s+]}}", "id", rule->name,
                               "shortDescription", "text", rule->summary, "fullDescription", "text",
                               rule->advice, "help", "text", rule->advice, "defaultConfiguration",
                               "level", "warning", "properties", "tags", "security",
                               "external/cwe/cwe-", rule->weakness));
    return must_alloc(json_pack("{s{ss ss so}}", "driver", "name", "cubby-lint", "version",
                                CUBBY_VERSION, "rules", list));
}

static json_t *notification(const struct unit *unit, const struct options *options)
{
    struct location location = {.path = unit->path};
    char *text =
        format("not fully analysed: %s%s%s", unit->failure, unit->details.count > 0 ? ": " : "",
               unit->details.count > 0 ? unit->details.items[0] : "");
    json_t *object = json_pack("{ss so s[o]}", "level", "error", "message", message(text),
                               "locations", location_object(&location, options));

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

    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].known)
            append(results, result(&findings->items[i], options));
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
