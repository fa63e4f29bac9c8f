/* cubby-lint: runs clang-tidy with cubby's plugin, and calls a run clean only if it is sure. */
#include "analysis.h"
#include "baseline.h"
#include "cache.h"
#include "exit_status.h"
#include "fix.h"
#include "options.h"
#include "report.h"
#include "runner.h"
#include "selection.h"
#include "tidy.h"
#include "toolchain.h"
#include "units.h"

static bool analyse(struct analysis *analysis, const struct units *units, const json_t *baseline)
{
    runner_reset(analysis);
    if (!runner_run(analysis, units))
        return false;
    if (baseline != NULL)
        baseline_mark(baseline, analysis);
    return true;
}

/* Analyses again after a fix, so that the report and the exit status are those of the new code. */
static int fix_and_report(struct analysis *analysis, const struct units *units,
                          const json_t *baseline)
{
    struct fix_outcome fixed = {0};

    if (!analyse(analysis, units, baseline))
        return EXIT_TROUBLE;
    if (analysis->options->fix)
        fixed = fix_apply(analysis);
    if (fixed.changed_files > 0 && !analyse(analysis, units, baseline))
        return EXIT_TROUBLE;
    int status = report_print(analysis);
    return fixed.failed_files > 0 ? EXIT_TROUBLE : status;
}

static int run(const struct options *options)
{
    struct units units = {0};
    struct toolchain toolchain = {0};
    struct cache cache = {0};
    struct analysis analysis = {.options = options, .toolchain = &toolchain, .cache = &cache};
    json_t *baseline = NULL;
    int status = EXIT_TROUBLE;

    if (!tidy_prepare())
        return EXIT_TROUBLE;
    if (options->baseline != NULL && (baseline = baseline_read(options->baseline)) == NULL)
        return EXIT_TROUBLE;
    if (units_select(&units, options) && toolchain_find(&toolchain, options)) {
        if (!options->no_cache)
            cache_open(&cache);
        status = fix_and_report(&analysis, &units, baseline);
    }
    cache_close(&cache);
    runner_reset(&analysis);
    toolchain_free(&toolchain);
    units_free(&units);
    json_decref(baseline);
    return status;
}

int main(int argc, char **argv)
{
    struct options options;
    enum parse_result parsed = options_parse(&options, argc, argv);
    int status = EXIT_TROUBLE;

    if (parsed == PARSE_RUN)
        status = run(&options);
    else if (parsed == PARSE_DONE && flush_output())
        status = EXIT_CLEAN;
    options_free(&options);
    return status;
}
