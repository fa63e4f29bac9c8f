/*
 * Has the plugin check a program. clang-tidy is given an empty file to parse, and the plugin a list
 * of records that each end in a NUL: "S" and the path of a summary, or "M" and that of a models
 * file.
 */
#include "program.h"

#include "alloc.h"
#include "compare.h"
#include "config.h"
#include "diagnostics.h"
#include "file.h"
#include "pool.h"
#include "scratch.h"
#include "text.h"
#include "tidy.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

struct phase {
    struct analysis *analysis;
    size_t size; /* how many consecutive units make a program */
    char *config;
    bool crashed; /* on a program of several units, which have all failed for that */
};

static struct units program_units(const struct phase *phase, size_t index)
{
    return (struct units){phase->analysis->units.items + index * phase->size, phase->size};
}

static bool has_summary(const struct units *units)
{
    for (size_t i = 0; i < units->count; i++)
        if (units->items[i].summary != NULL)
            return true;
    return false;
}

/* Later models win, so those of the command line come last. */
static void print_records(FILE *stream, const struct units *units, const struct options *options)
{
    struct strings models = {0};

    for (const struct unit *unit = units->items; unit < units->items + units->count; unit++) {
        if (unit->summary != NULL)
            fprintf(stream, "S%s%c", unit->summary, '\0');
        if (unit->models != NULL)
            strings_add_once(&models, unit->models);
    }
    strings_add_all(&models, &options->models);
    for (size_t i = 0; i < models.count; i++)
        fprintf(stream, "M%s%c", models.items[i], '\0');
    strings_free(&models);
}

static bool write_records(const char *path, const struct units *units,
                          const struct options *options)
{
    FILE *stream = fopen(path, "wxe");

    if (stream == NULL)
        return false;
    print_records(stream, units, options);
    bool complete = !ferror(stream);
    return fclose(stream) == 0 && complete;
}

static void fail_program(const struct units *units, const char *reason,
                         const struct strings *details)
{
    for (size_t i = 0; i < units->count; i++) {
        struct unit *unit = &units->items[i];
        if (unit->summary == NULL)
            continue;
        if (unit->failure == NULL)
            unit->failed_with_program = true;
        unit_fail(unit, copy(reason));
        unit_add_details(unit, details);
    }
}

static bool start(void *context, size_t index, struct process *process)
{
    const struct phase *phase = context;
    const struct options *options = phase->analysis->options;
    const struct strings none = {0};
    struct units units = program_units(phase, index);
    char *problem;

    if (!has_summary(&units))
        return false;
    const char *records = scratch_name(".program");
    const char *empty = scratch_name(".c");
    if (write_records(records, &units, options) && write_file(empty, "", 0))
        problem =
            tidy_start(process, &(struct tidy_command){phase->analysis->toolchain, phase->config,
                                                       options->directory, empty, &none,
                                                       PROGRAM_VARIABLE, records});
    else
        problem = format("cannot write %s: %s", records, strerror(errno));
    if (problem != NULL)
        fail_program(&units, problem, &none);
    free(problem);
    return process->pid != 0;
}

/* Returns the unit that read the error's file or, if that is not known, all of them. */
static struct units find_culprits(const struct analysis *analysis, const struct units *units,
                                  const struct location *location)
{
    if (units->count == 1 || location->source == NULL)
        return *units;
    const struct input *input = table_get(&analysis->inputs.by_path, location->source->path);
    return input != NULL && input->reader != NULL ? (struct units){input->reader, 1} : *units;
}

static void record_error(const struct analysis *analysis, const struct units *units,
                         const struct remark *error)
{
    const char *reason = starts_with(error->text, LIMIT_PREFIX) ? "the analysis reached a limit"
                                                                : "clang-tidy reported an error";
    struct units culprits = find_culprits(analysis, units, &error->location);
    char *line = text_heading(error, "error", analysis->options);

    fail_program(&culprits, reason, &(struct strings){&line, 1});
    free(line);
}

static void record_failures(struct phase *phase, const struct units *units,
                            const struct tidy_result *result, int status)
{
    if (result->failure != NULL) {
        phase->crashed = WIFSIGNALED(status) && units->count > 1;
        char *reason = format("%s%s", result->failure,
                              phase->crashed ? "; each file was then checked on its own" : "");
        fail_program(units, reason, &result->messages);
        free(reason);
    } else if (!result->confirmed) {
        fail_program(units, "the plugin did not finish its checks", &result->messages);
    }
    for (size_t i = 0; i < result->errors.count; i++)
        record_error(phase->analysis, units, &result->errors.items[i].remarks[0]);
}

static bool finish(void *context, size_t index, struct process *process)
{
    struct phase *phase = context;
    struct analysis *analysis = phase->analysis;
    struct units units = program_units(phase, index);
    struct tidy_result result;

    tidy_finish(&result, process, analysis->toolchain, analysis->options->directory,
                &analysis->sources);
    if (!phase->crashed)
        record_failures(phase, &units, &result, process->status);
    if (!WIFSIGNALED(process->status))
        findings_move(&analysis->findings, &result.findings);
    tidy_result_free(&result);
    return false;
}

static void check_programs(struct phase *phase, size_t size, const char *label)
{
    const struct analysis *analysis = phase->analysis;

    phase->size = size;
    pool_run(&(struct pool){analysis->units.count / size, analysis->options->jobs, label, start,
                            finish, phase});
}

/* After a crash the files are checked one by one, so that one of them cannot hide every finding. */
void program_check(struct analysis *analysis)
{
    const struct options *options = analysis->options;
    struct phase phase = {.analysis = analysis, .config = config_for_program(options)};

    if (!options->per_file && analysis->units.count > 0)
        check_programs(&phase, analysis->units.count, "programs checked");
    if (options->per_file || phase.crashed)
        check_programs(&phase, 1, "files checked");
    free(phase.config);
}
