/* Prints the findings on standard output, and failures and totals on standard error. */
#include "report.h"

#include "alloc.h"
#include "compare.h"
#include "exit_status.h"
#include "message.h"
#include "sarif.h"
#include "text.h"
#include "utf8.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_refused(struct strings *flags)
{
    strings_sort(flags);
    for (size_t i = 0; i < flags->count; i++)
        print_error("ignoring %s, which clang does not accept", flags->items[i]);
}

static bool same_details(const struct unit *a, const struct unit *b)
{
    return a != NULL && strings_compare(&a->details, &b->details) == 0;
}

/* Details that repeat the previous unit's are not printed. */
static void print_failure(const struct unit *unit, size_t others, const struct unit *previous,
                          const struct options *options)
{
    char *more = others > 0 ? format(" and %zu more", others) : copy("");

    print_error("%s%s: not fully analysed: %s", options_display_path(options, unit->path), more,
                unit->failure);
    free(more);
    for (size_t i = 0; !same_details(previous, unit) && i < unit->details.count; i++) {
        char *line = escape(unit->details.items[i]);
        fprintf(stderr, "%s\n", line);
        free(line);
    }
}

static bool failed_together(const struct unit *a, const struct unit *b)
{
    return a->failed_with_program && b->failed_with_program && equal(a->failure, b->failure) &&
           same_details(a, b);
}

/* Returns how many units failed. One line serves for a row of them whose check failed. */
static size_t print_failures(const struct units *units, const struct options *options)
{
    const struct unit *previous = NULL;
    size_t count = 0;

    for (size_t i = 0; i < units->count; i++) {
        const struct unit *unit = &units->items[i];
        size_t others = 0;
        if (unit->failure == NULL)
            continue;
        for (; i + 1 < units->count && failed_together(unit, &units->items[i + 1]); i++)
            others++;
        print_failure(unit, others, previous, options);
        previous = unit;
        count += others + 1;
    }
    return count;
}

static void print_totals(const struct analysis *analysis, size_t new_count, size_t failed)
{
    size_t files = analysis->units.count;
    size_t known = analysis->findings.count - new_count;
    char *hidden = known > 0 ? format(", and %zu in the baseline", known) : copy("");

    print_error("analysed %zu of %zu file%s: %zu finding%s%s", files - failed, files,
                files == 1 ? "" : "s", new_count, new_count == 1 ? "" : "s", hidden);
    free(hidden);
}

bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    print_error("cannot write to standard output: %s", strerror(errno));
    return false;
}

int report_print(struct analysis *analysis)
{
    const struct options *options = analysis->options;
    size_t new_count = 0;

    print_refused(&analysis->refused);
    for (size_t i = 0; i < analysis->findings.count; i++)
        new_count += !analysis->findings.items[i].known;
    if (options->sarif)
        sarif_print(&analysis->findings, &analysis->units, options);
    else
        text_print(&analysis->findings, options);
    bool written = flush_output();
    size_t failed = print_failures(&analysis->units, options);
    if (isatty(STDERR_FILENO))
        print_totals(analysis, new_count, failed);
    if (failed > 0 || !written)
        return EXIT_TROUBLE;
    return new_count > 0 ? EXIT_FINDINGS : EXIT_CLEAN;
}
