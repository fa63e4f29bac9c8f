/* cubby-lint: runs clang-tidy with cubby's plugin, and calls a run clean only if it is sure. */
#include "alloc.h"
#include "baseline.h"
#include "exit_status.h"
#include "findings.h"
#include "message.h"
#include "options.h"
#include "runner.h"
#include "sarif.h"
#include "selection.h"
#include "string_list.h"
#include "text.h"
#include "toolchain.h"
#include "units.h"
#include "utf8.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void report_refused(struct strings *flags)
{
    strings_sort(flags);
    for (size_t i = 0; i < flags->count; i++)
        print_error("ignoring %s, which clang does not accept", flags->items[i]);
}

/* Returns how many units failed. Details that repeat the previous unit's are not printed. */
static size_t report_failures(const struct units *units, const struct options *options)
{
    const struct unit *previous = NULL;
    size_t count = 0;

    for (size_t i = 0; i < units->count; i++) {
        const struct unit *unit = &units->items[i];
        if (unit->failure == NULL)
            continue;
        print_error("%s: not fully analysed: %s", options_display_path(options, unit->path),
                    unit->failure);
        bool repeated =
            previous != NULL && strings_compare(&previous->details, &unit->details) == 0;
        for (size_t j = 0; !repeated && j < unit->details.count; j++) {
            char *line = escape(unit->details.items[j]);
            fprintf(stderr, "%s\n", line);
            free(line);
        }
        previous = unit;
        count++;
    }
    return count;
}

static void report_totals(size_t new_count, size_t known, size_t failed, size_t files)
{
    char *hidden = known > 0 ? format(", and %zu in the baseline", known) : copy("");

    print_error("analysed %zu of %zu file%s: %zu finding%s%s", files - failed, files,
                files == 1 ? "" : "s", new_count, new_count == 1 ? "" : "s", hidden);
    free(hidden);
}

static bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    print_error("cannot write to standard output: %s", strerror(errno));
    return false;
}

static int analyse(struct units *units, json_t *baseline, const struct toolchain *toolchain,
                   const struct options *options)
{
    struct findings findings = {0};
    struct strings refused = {0};
    size_t new_count = 0;

    runner_run(units, options, toolchain, &findings, &refused);
    report_refused(&refused);
    findings_sort_unique(&findings);
    if (baseline != NULL)
        baseline_mark(baseline, &findings, options);
    for (size_t i = 0; i < findings.count; i++)
        new_count += !findings.items[i].known;
    if (options->sarif)
        sarif_print(&findings, units, options);
    else
        text_print(&findings, options);
    bool written = flush_output();
    size_t failed = report_failures(units, options);
    if (isatty(STDERR_FILENO))
        report_totals(new_count, findings.count - new_count, failed, units->count);
    strings_free(&refused);
    findings_free(&findings);
    if (failed > 0 || !written)
        return EXIT_TROUBLE;
    return new_count > 0 ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int run(const struct options *options)
{
    struct units units = {0};
    struct toolchain toolchain = {0};
    json_t *baseline = NULL;
    int status = EXIT_TROUBLE;

    /* Reset SIGCHLD: while it is ignored, the kernel discards clang-tidy's exit status. */
    if (signal(SIGCHLD, SIG_DFL) == SIG_ERR || setenv("CUBBY_LINT_HANDSHAKE", "1", 1) < 0) {
        print_error("cannot prepare to run clang-tidy: %s", strerror(errno));
        return EXIT_TROUBLE;
    }
    if (options->baseline != NULL && (baseline = baseline_read(options->baseline)) == NULL)
        return EXIT_TROUBLE;
    if (units_select(&units, options) && toolchain_find(&toolchain, options))
        status = analyse(&units, baseline, &toolchain, options);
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
