/*
 * Recognises findings that an earlier run reported. A finding is identified by its check, and by
 * the file and the text of the line of any of its uses: never by line number, message or notes,
 * which change while the bug does not. Each earlier finding excuses at most one present finding.
 */
#include "baseline.h"

#include "alloc.h"
#include "compare.h"
#include "document.h"
#include "fingerprint.h"
#include "message.h"
#include "old_trace.h"
#include "uri.h"

/* The limits of the search for the notes of release 0.1. The budget is a few seconds' work. */
enum {
    MAX_NOTE_DISTANCE = 2000,
    OLD_TRACE_BUDGET = 1 << 23
};

/*
 * How closely a use must match an earlier result. Closer matches are made first, so that when a
 * line has been duplicated, the copy is the one reported as new.
 */
enum match {
    SAME_TRACE,
    SAME_CONTEXT,
    SAME_LINE,
    OLD_SAME_CONTEXT,
    OLD_SAME_FILE,
};

/* The indexes of the results that have one key. */
struct bucket {
    size_t *results;
    size_t count;
    size_t first_unused;
};

struct matcher {
    const json_t *results;
    bool *used; /* for each result */
    struct table buckets;
    struct analysis *analysis;
    size_t budget;
};

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static const char *fingerprint_of(const json_t *result, const char *key)
{
    return text_of(json_object_get(result, "partialFingerprints"), key);
}

static const json_t *place_of(const json_t *result)
{
    return json_array_get(json_object_get(result, "locations"), 0);
}

static const char *uri_of(const json_t *place)
{
    const json_t *physical = json_object_get(place, "physicalLocation");

    return place != NULL ? text_of(json_object_get(physical, "artifactLocation"), "uri") : "";
}

static long line_of(const json_t *place)
{
    const json_t *region = json_object_get(json_object_get(place, "physicalLocation"), "region");

    return (int)json_integer_value(json_object_get(region, "startLine"));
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
        for (size_t j = 0; j < json_array_size(results); j++) {
            json_t *result = json_array_get(results, j);
            if (fingerprint_of(result, TRACE_KEY) == NULL ||
                fingerprint_of(result, CONTEXT_KEY) == NULL || uri_of(place_of(result)) == NULL)
                return "a result lacks its fingerprints or its file";
            must_alloc(json_array_append(baseline, result) == 0 ? baseline : NULL);
        }
    }
    return problem;
}

json_t *baseline_read(const char *path)
{
    json_t *log = document_read_json(path, "write a baseline with --format sarif");

    if (log == NULL)
        return NULL;
    json_t *baseline = must_alloc(json_array());
    const char *problem = add_runs(baseline, json_object_get(log, "runs"));
    json_decref(log);
    if (problem == NULL)
        return baseline;
    print_error("%s is not a baseline: %s", path, problem);
    json_decref(baseline);
    return NULL;
}

/* What a use and a result are compared by. */
struct traits {
    const char *uri;
    const char *check;
    const char *line;
    const char *context;
    const char *trace;
};

static char *key_for(enum match match, const struct traits *traits)
{
    switch (match) {
    case SAME_TRACE:
        return format("trace %s %s %s", traits->uri, traits->trace, traits->context);
    case SAME_CONTEXT:
        return format("context %s %s %s", traits->uri, traits->line, traits->context);
    case SAME_LINE:
        return format("line %s %s", traits->uri, traits->line);
    case OLD_SAME_CONTEXT:
        return format("old-context %s %s %s", traits->uri, traits->check, traits->context);
    default:
        return format("old %s %s", traits->uri, traits->check);
    }
}

static void add_key(struct matcher *matcher, enum match match, const struct traits *traits,
                    size_t result)
{
    char *key = key_for(match, traits);
    struct bucket *bucket = table_get(&matcher->buckets, key);

    if (bucket == NULL)
        bucket = table_add(&matcher->buckets, key, must_alloc(calloc(1, sizeof(*bucket))));
    bucket->results = grow(bucket->results, bucket->count, sizeof(result));
    bucket->results[bucket->count++] = result;
    free(key);
}

static void add_result(struct matcher *matcher, size_t index)
{
    const json_t *result = json_array_get(matcher->results, index);
    const char *check = text_of(result, "ruleId");
    struct traits traits = {uri_of(place_of(result)), check != NULL ? check : "",
                            fingerprint_of(result, LINE_KEY), fingerprint_of(result, CONTEXT_KEY),
                            fingerprint_of(result, TRACE_KEY)};
    bool old = traits.line == NULL;

    add_key(matcher, SAME_TRACE, &traits, index);
    add_key(matcher, old ? OLD_SAME_CONTEXT : SAME_CONTEXT, &traits, index);
    add_key(matcher, old ? OLD_SAME_FILE : SAME_LINE, &traits, index);
}

/* A finding moves to one of these when its first use is removed. */
static void add_other_uses(struct matcher *matcher, size_t index)
{
    const json_t *notes =
        json_object_get(json_array_get(matcher->results, index), "relatedLocations");

    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        struct traits use = {.uri = uri_of(note),
                             .line = text_of(json_object_get(note, "properties"), LINE_KEY)};
        if (use.uri != NULL && use.line != NULL)
            add_key(matcher, SAME_LINE, &use, index);
    }
}

static struct bucket *find_bucket(const struct matcher *matcher, enum match match,
                                  const struct finding *finding, size_t use)
{
    const struct location *location = &finding->remarks[use].location;
    const char *project = matcher->analysis->options->project;
    char *uri =
        location->source != NULL ? uri_from_path(project, location->source->path) : copy("");
    char line[FINGERPRINT_SIZE];
    char context[FINGERPRINT_SIZE];
    char trace[FINGERPRINT_SIZE];
    char *key = key_for(
        match,
        &(struct traits){uri, finding->check, fingerprint_line(finding->check, location, line),
                         fingerprint_context(location, context),
                         match == SAME_TRACE ? fingerprint_trace(finding, trace) : NULL});
    struct bucket *bucket = table_get(&matcher->buckets, key);

    free(key);
    free(uri);
    return bucket;
}

/* Reads only a file that the compiler read: a baseline may name any path. */
static const struct source *find_source(struct analysis *analysis, const char *uri)
{
    char *path = uri != NULL ? uri_to_path(analysis->options->project, uri) : NULL;
    const struct input *input = path != NULL ? table_get(&analysis->inputs.by_path, path) : NULL;

    free(path);
    if (input == NULL || !S_ISREG(input->status.st_mode))
        return NULL;
    return sources_get(&analysis->sources, input->path);
}

static bool matches_old_result(struct matcher *matcher, size_t index, const struct finding *finding,
                               size_t use, long distance)
{
    const json_t *result = json_array_get(matcher->results, index);
    const json_t *notes = json_object_get(result, "relatedLocations");
    size_t count = json_array_size(notes);
    struct old_trace trace = {fingerprint_of(result, TRACE_KEY), line_of(place_of(result)),
                              must_alloc(calloc(count + 1, sizeof(*trace.notes))), count};

    for (size_t i = 0; i < count; i++) {
        const json_t *note = json_array_get(notes, i);
        trace.notes[i] =
            (struct old_note){find_source(matcher->analysis, uri_of(note)), line_of(note)};
    }
    bool found = old_trace_matches(&trace, finding, use, distance, &matcher->budget);
    free(trace.notes);
    return found;
}

/* Uses up the first result that matches the use, if there is one. */
static bool consume(struct matcher *matcher, enum match match, const struct finding *finding,
                    size_t use, long distance)
{
    struct bucket *bucket = find_bucket(matcher, match, finding, use);
    bool old = match >= OLD_SAME_CONTEXT;

    if (bucket == NULL)
        return false;
    for (size_t i = bucket->first_unused; i < bucket->count && (!old || matcher->budget > 0); i++) {
        size_t result = bucket->results[i];
        if (matcher->used[result]) {
            bucket->first_unused += i == bucket->first_unused;
        } else if (!old || matches_old_result(matcher, result, finding, use, distance)) {
            matcher->used[result] = true;
            return true;
        }
    }
    return false;
}

/* Matches the findings' own places first, so that another use does not take their results. */
static void mark(struct matcher *matcher, enum match match, long distance)
{
    struct findings *findings = &matcher->analysis->findings;
    struct finding *end = findings->items + findings->count;

    for (struct finding *finding = findings->items; finding < end; finding++)
        finding->known = finding->known || consume(matcher, match, finding, 0, distance);
    for (struct finding *finding = findings->items; match != SAME_TRACE && finding < end; finding++)
        for (size_t i = 1; i < finding->remark_count; i++) {
            /* 0.1 had a result for each use. One that is left over would excuse a pasted copy. */
            bool wanted = !finding->known || (match == OLD_SAME_CONTEXT && distance == 0);
            if (wanted && finding_is_use(finding, i) &&
                consume(matcher, match, finding, i, distance))
                finding->known = true;
        }
}

static void bucket_free(void *item)
{
    struct bucket *bucket = item;

    free(bucket->results);
    free(bucket);
}

void baseline_mark(const json_t *baseline, struct analysis *analysis)
{
    size_t count = json_array_size(baseline);

    if (count == 0 || analysis->findings.count == 0)
        return;
    struct matcher matcher = {
        baseline, must_alloc(calloc(count, sizeof(bool))), {0}, analysis, OLD_TRACE_BUDGET};
    for (size_t i = 0; i < count; i++)
        add_result(&matcher, i);
    for (size_t i = 0; i < count; i++)
        add_other_uses(&matcher, i);
    for (enum match match = SAME_TRACE; match <= OLD_SAME_CONTEXT; match++)
        mark(&matcher, match, 0);
    mark(&matcher, OLD_SAME_CONTEXT, MAX_NOTE_DISTANCE);
    mark(&matcher, OLD_SAME_FILE, 0);
    mark(&matcher, OLD_SAME_FILE, MAX_NOTE_DISTANCE);
    if (matcher.budget == 0)
        print_error("%s is from release 0.1, and the code has moved too much to match it all; some "
                    "known findings may be shown as new until it is refreshed",
                    analysis->options->baseline);
    table_free(&matcher.buckets, bucket_free);
    free(matcher.used);
}
