/* Runs the two phases, and then discards what an edit in between may have made wrong. */
#include "runner.h"

#include "alloc.h"
#include "program.h"
#include "scratch.h"
#include "source.h"
#include "summarise.h"

/* This reason replaces any other, which the edit may well have caused. */
static void fail_readers_of_changed_files(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->inputs.by_path.count; i++) {
        const struct input *input = analysis->inputs.by_path.items[i];
        if (input->reader == NULL || !inputs_refresh(&analysis->inputs, input->path)->changed)
            continue;
        free(input->reader->failure);
        input->reader->failure = format("%s changed during the run; run again",
                                        options_display_path(analysis->options, input->path));
        input->reader->failed_with_program = false;
    }
}

/* In a file that changed, a finding's offsets point at other text. */
static bool is_wanted(const struct finding *finding, const void *context)
{
    const struct analysis *analysis = context;

    for (size_t i = 0; i < finding->remark_count; i++) {
        const struct source *source = finding->remarks[i].location.source;
        const struct input *input =
            source != NULL ? table_get(&analysis->inputs.by_path, source->path) : NULL;
        if (input != NULL && input->reader != NULL && input->changed)
            return false;
    }
    return !strings_contain(&analysis->options->disabled, finding->check);
}

bool runner_run(struct analysis *analysis, const struct units *units)
{
    if (!scratch_create())
        return false;
    for (size_t i = 0; i < units->count; i++)
        units_add_like(&analysis->units, &units->items[i], units->items[i].file);
    inputs_init(&analysis->inputs);
    summarise_units(analysis);
    program_check(analysis);
    scratch_remove();
    fail_readers_of_changed_files(analysis);
    findings_filter(&analysis->findings, is_wanted, analysis);
    findings_sort_unique(&analysis->findings);
    return true;
}

void runner_reset(struct analysis *analysis)
{
    strings_free(&analysis->refused);
    findings_free(&analysis->findings);
    sources_free(&analysis->sources);
    inputs_free(&analysis->inputs);
    units_free(&analysis->units);
}
