/* A report is a list of items, each in one allocation with its strings. */
#include "inspect/report.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

struct row {
    struct row *next;
    cubby_item item;
    cubby_run run; /* its pid is 0 if there is none */
    int64_t holders[];
};

struct cubby_report {
    struct row *first, **end, **cursor, *latest;
};

int cby_report_add_with_run(cubby_report *report, cubby_item item, cubby_run run,
                            cubby_error **error)
{
    const char **strings[] = {&item.kind,   &item.name, &item.state,  &item.path, &item.detail,
                              &run.version, &run.key,   &run.started, &run.ended};
    const size_t count = sizeof(strings) / sizeof(*strings);
    size_t size = sizeof(struct row) + item.holder_count * sizeof(int64_t);

    for (size_t i = 0; i < count; i++) {
        if (*strings[i] == NULL)
            *strings[i] = "";
        size += strlen(*strings[i]) + 1;
    }

    struct row *row = malloc(size);

    if (row == NULL)
        return cby_fail_memory(error);

    char *text = (char *)(row->holders + item.holder_count);

    for (size_t i = 0; i < count; i++) {
        const char *source = *strings[i];

        *strings[i] = text;
        text = stpcpy(text, source) + 1;
        if (strings[i] == &item.path)
            cby_path_export((char *)item.path);
    }
    for (size_t i = 0; i < item.holder_count; i++)
        row->holders[i] = item.holders[i];
    item.holders = row->holders;
    row->run = run;
    row->item = item;
    row->next = NULL;
    *report->end = row;
    report->end = &row->next;
    return 0;
}

int cby_report_add(cubby_report *report, cubby_item item, cubby_error **error)
{
    return cby_report_add_with_run(report, item, (cubby_run){0}, error);
}

int cby_report_add_failure(cubby_report *report, cubby_item item, cubby_error **failure,
                           cubby_error **error)
{
    item.error = (*failure)->code;
    item.detail = (*failure)->message + strlen("cubby: ");

    int result = cby_report_add(report, item, error);

    cubby_error_free(failure);
    return result;
}

int cby_report_make(cubby_report **report, cby_report_fn *fill, const void *context,
                    cubby_error **error)
{
    if (cby_require(error, report) < 0)
        return cby_error_result(error);
    *report = malloc(sizeof(**report));
    if (*report == NULL)
        return cby_fail_memory(error);
    **report = (cubby_report){NULL, &(*report)->first, &(*report)->first, NULL};

    int result = fill(context, *report, error);

    if (result < 0)
        cubby_report_free(report);
    return result;
}

const cubby_item *cubby_report_next(cubby_report *report)
{
    struct row *row = report != NULL ? *report->cursor : NULL;

    if (row == NULL)
        return NULL;
    report->cursor = &row->next;
    report->latest = row;
    return &row->item;
}

const cubby_run *cubby_report_run(const cubby_report *report)
{
    const struct row *row = report != NULL ? report->latest : NULL;

    return row != NULL && row->run.pid != 0 ? &row->run : NULL;
}

void cubby_report_free(cubby_report **report)
{
    if (report == NULL || *report == NULL)
        return;
    for (struct row *row = (*report)->first, *next; row != NULL; row = next) {
        next = row->next;
        free(row);
    }
    free(*report);
    *report = NULL;
}
