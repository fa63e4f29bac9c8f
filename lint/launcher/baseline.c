/*
 * Recognises findings that an earlier run reported. A finding is identified by its file, its check
 * and the text of the lines that it and its notes point at: never by line number or message, which
 * change while the bug does not. Each earlier finding matches at most one present finding.
 */
#include "baseline.h"

#include "alloc.h"
#include "compare.h"
#include "document.h"
#include "fingerprint.h"
#include "message.h"
#include "uri.h"

/* The baseline maps "URI TRACE" to the contexts of the earlier findings that are still unused. */
static bool add_result(json_t *baseline, json_t *result)
{
    json_t *fingerprints;
    const char *trace;
    json_t *context;
    const char *uri = "";
    json_t *location = json_array_get(json_object_get(result, "locations"), 0);

    if (json_unpack(result, "{so}", "partialFingerprints", &fingerprints) < 0 ||
        json_unpack(fingerprints, "{ss so}", TRACE_KEY, &trace, CONTEXT_KEY, &context) < 0 ||
        (location != NULL && json_unpack(location, "{s{s{ss}}}", "physicalLocation",
                                         "artifactLocation", "uri", &uri) < 0))
        return false;
    char *key = format("%s %s", uri, trace);
    if (json_object_get(baseline, key) == NULL)
        json_object_set_new(baseline, key, must_alloc(json_array()));
    json_array_append(json_object_get(baseline, key), context);
    free(key);
    return true;
}

/* Returns NULL, or what is wrong with the log. Other tools' runs may be merged into it. */
static const char *add_runs(json_t *baseline, const json_t *runs)
{
    const char *problem = "it holds no SARIF run of cubby-lint";

    for (size_t i = 0; i < json_array_size(runs); i++) {
        const char *tool;
        json_t *results;
        if (json_unpack(json_array_get(runs, i), "{s{s{ss}} so}", "tool", "driver", "name", &tool,
                        "results", &results) < 0 ||
            !equal(tool, "cubby-lint"))
            continue;
        problem = NULL;
        for (size_t j = 0; j < json_array_size(results); j++)
            if (!add_result(baseline, json_array_get(results, j)))
                return "a result lacks its fingerprints or its file";
    }
    return problem;
}

json_t *baseline_read(const char *path)
{
    json_t *log = document_read_json(path, "write a baseline with --format sarif");

    if (log == NULL)
        return NULL;
    json_t *baseline = must_alloc(json_object());
    const char *problem = add_runs(baseline, json_object_get(log, "runs"));
    json_decref(log);
    if (problem == NULL)
        return baseline;
    print_error("%s is not a baseline: %s", path, problem);
    json_decref(baseline);
    return NULL;
}

static bool consume_match(json_t *baseline, const struct finding *finding, const char *project,
                          bool same_context)
{
    const char *path = finding->remarks[0].location.path;
    char *uri = path != NULL ? uri_from_path(project, path) : copy("");
    json_t *fingerprints = finding_fingerprints(finding);
    char *key = format("%s %s", uri, json_string_value(json_object_get(fingerprints, TRACE_KEY)));
    json_t *contexts = json_object_get(baseline, key);
    size_t i = 0;

    while (same_context && i < json_array_size(contexts) &&
           !json_equal(json_array_get(contexts, i), json_object_get(fingerprints, CONTEXT_KEY)))
        i++;
    free(key);
    json_decref(fingerprints);
    free(uri);
    return json_array_remove(contexts, i) == 0;
}

/*
 * Findings with unchanged neighbouring lines are matched first, so that when a line has been
 * duplicated, the copy is the one reported as new.
 */
void baseline_mark(json_t *baseline, struct findings *findings, const struct options *options)
{
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i].known =
            consume_match(baseline, &findings->items[i], options->project, true);
    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].known)
            findings->items[i].known =
                consume_match(baseline, &findings->items[i], options->project, false);
}
