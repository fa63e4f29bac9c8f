/* Takes each unit's summary from the cache, or has clang-tidy parse the unit and write one. */
#include "summarise.h"

#include "alloc.h"
#include "compare.h"
#include "config.h"
#include "file.h"
#include "flags.h"
#include "pool.h"
#include "scratch.h"
#include "summary.h"
#include "text.h"
#include "tidy.h"

#include <errno.h>
#include <string.h>

struct task {
    const char *path; /* for the summary */
    char key[DIGEST_SIZE];
    struct strings refused; /* the unit's flags that are left out */
};

struct phase {
    struct analysis *analysis;
    struct task *tasks; /* one for each unit */
    bool cached;
    SHA2_CTX shared_key;
    struct dependencies dependencies;
    struct strings unknown; /* the refused flags that clang does not know at all */
};

static void accept_summary(struct analysis *analysis, struct unit *unit,
                           const struct summary *summary, const char *path)
{
    unit->summary = path;
    inputs_add_reader(&analysis->inputs, &summary->files, unit);
    for (size_t i = 0; i < summary->refused.count; i++)
        strings_add_once(&analysis->refused, summary->refused.items[i]);
}

/* Copies the summary, because another run may replace or evict the entry before it is checked. */
static bool take_cached(struct phase *phase, struct unit *unit, struct task *task,
                        const char *config)
{
    struct summary summary = {0};

    summary_key(&phase->shared_key, unit, config, task->key);
    bool found = summary_load(&summary, phase->analysis->cache, task->key, &phase->dependencies);
    if (found && write_file(task->path, summary.bytes, summary.size))
        accept_summary(phase->analysis, unit, &summary, task->path);
    else if (found)
        unit_fail(unit, format("cannot write %s: %s", task->path, strerror(errno)));
    summary_free(&summary);
    return found;
}

static void choose_flags(struct strings *flags, const struct phase *phase, const struct unit *unit,
                         struct task *task)
{
    /* -v lists the directories that are searched for headers, which the cache must watch. */
    strings_add(flags, "-Wp,-v");
    for (size_t i = 0; i < unit->flags.count; i++) {
        const char *flag = unit->flags.items[i];
        if (strings_contain(&phase->unknown, flag))
            strings_add_once(&task->refused, flag);
        else if (!strings_contain(&task->refused, flag))
            strings_add(flags, flag);
    }
}

static void start_parse(struct phase *phase, struct unit *unit, struct task *task,
                        const char *config, struct process *process)
{
    struct strings flags = {0};

    choose_flags(&flags, phase, unit, task);
    inputs_get(&phase->analysis->inputs, unit->file);
    unit_fail(unit, tidy_start(process, &(struct tidy_command){phase->analysis->toolchain, config,
                                                               unit->directory, unit->file, &flags,
                                                               SUMMARY_VARIABLE, task->path}));
    strings_free(&flags);
}

static bool start(void *context, size_t index, struct process *process)
{
    struct phase *phase = context;
    struct unit *unit = &phase->analysis->units.items[index];
    struct task *task = &phase->tasks[index];
    char *config = unit->failure == NULL ? config_for_unit(unit, phase->analysis->options) : NULL;

    if (config == NULL)
        return false;
    if (task->path == NULL)
        task->path = scratch_name(".summary");
    if (!phase->cached || !take_cached(phase, unit, task, config))
        start_parse(phase, unit, task, config, process);
    free(config);
    return process->pid != 0;
}

/*
 * Finds the flags that clang's errors refuse, and returns whether any is new. A fixed list of
 * gcc-only flags would go stale.
 */
static bool learn_refused_flags(struct phase *phase, const struct unit *unit, struct task *task,
                                const struct findings *errors)
{
    size_t before = task->refused.count;

    for (size_t i = 0; i < errors->count; i++) {
        const struct remark *error = &errors->items[i].remarks[0];
        for (size_t j = 0; error->location.source == NULL && j < unit->flags.count; j++) {
            const char *flag = unit->flags.items[j];
            if (!flag_is_refused(flag, error->text))
                continue;
            strings_add_once(&task->refused, flag);
            strings_add_once(&phase->analysis->refused, flag);
            if (starts_with(error->text, "unknown argument"))
                strings_add_once(&phase->unknown, flag);
        }
    }
    return task->refused.count > before;
}

static void record_failure(struct unit *unit, const struct tidy_result *result,
                           const struct options *options)
{
    if (result->failure != NULL) {
        unit_fail(unit, copy(result->failure));
        unit_add_details(unit, &result->messages);
        return;
    }
    for (size_t i = 0; i < result->errors.count; i++) {
        unit_fail(unit, copy(options->database == NULL && options->flags.count == 0
                                 ? "it does not compile; if it needs flags, give them after --, "
                                   "or -p"
                                 : "it does not compile"));
        unit_add_detail(unit, text_heading(&result->errors.items[i].remarks[0], "error", options));
    }
}

static void store(struct phase *phase, const struct unit *unit, const struct task *task,
                  struct summary *summary, const struct strings *search_path)
{
    struct analysis *analysis = phase->analysis;

    if (search_path->count == 0) {
        cache_warn(analysis->cache, "cannot add to", "clang-tidy did not list its search path");
        return;
    }
    /* The working directory is searched for a file that -include names. */
    strings_add(&summary->search_path, unit->directory);
    strings_add_all(&summary->search_path, search_path);
    if (!inputs_refresh(&analysis->inputs, analysis->toolchain->plugin)->changed)
        summary_store(summary, analysis->cache, task->key, &phase->dependencies);
}

/* A unit with compiler errors is checked as far as it was understood, but is never cached. */
static void take_written(struct phase *phase, struct unit *unit, const struct task *task,
                         const struct tidy_result *result)
{
    struct analysis *analysis = phase->analysis;
    struct summary summary = {0};

    if (summary_read(&summary, task->path)) {
        for (size_t i = 0; i < summary.files.count; i++)
            inputs_refresh(&analysis->inputs, summary.files.items[i]);
        strings_add_all(&summary.refused, &task->refused);
        accept_summary(analysis, unit, &summary, task->path);
        if (phase->cached && unit->failure == NULL)
            store(phase, unit, task, &summary, &result->search_path);
    } else {
        unit_fail(unit, format("the plugin %s wrote no summary; is it from another release?",
                               analysis->toolchain->plugin));
    }
    summary_free(&summary);
}

static bool finish(void *context, size_t index, struct process *process)
{
    struct phase *phase = context;
    struct analysis *analysis = phase->analysis;
    struct unit *unit = &analysis->units.items[index];
    struct task *task = &phase->tasks[index];
    struct tidy_result result;

    tidy_finish(&result, process, analysis->toolchain, unit->directory, &analysis->sources);
    bool again = learn_refused_flags(phase, unit, task, &result.errors);
    if (!again) {
        record_failure(unit, &result, analysis->options);
        if (result.failure == NULL && result.confirmed)
            take_written(phase, unit, task, &result);
    }
    tidy_result_free(&result);
    return again;
}

void summarise_units(struct analysis *analysis)
{
    size_t count = analysis->units.count;
    struct phase phase = {.analysis = analysis,
                          .tasks = must_alloc(calloc(count, sizeof(*phase.tasks))),
                          .dependencies.inputs = &analysis->inputs};

    if (analysis->cache->directory != NULL) {
        phase.cached = summary_key_init(&phase.shared_key, analysis->toolchain);
        if (!phase.cached)
            cache_warn(analysis->cache, "cannot read the plugin, so not using", strerror(errno));
    }
    pool_run(&(struct pool){count, analysis->options->jobs, "files", start, finish, &phase});
    for (size_t i = 0; i < count; i++)
        strings_free(&phase.tasks[i].refused);
    free(phase.tasks);
    dependencies_free(&phase.dependencies);
    strings_free(&phase.unknown);
}
