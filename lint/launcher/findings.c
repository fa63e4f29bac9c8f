/* The list of findings, and the order that makes a report the same whichever job ends first. */
#include "findings.h"

#include "alloc.h"
#include "compare.h"

#include <string.h>

struct finding *findings_add(struct findings *findings, const char *check)
{
    findings->items = grow(findings->items, findings->count, sizeof(*findings->items));
    struct finding *finding = &findings->items[findings->count++];
    finding->check = copy(check);
    return finding;
}

struct remark *finding_add_remark(struct finding *finding, const char *text)
{
    finding->remarks = grow(finding->remarks, finding->remark_count, sizeof(*finding->remarks));
    struct remark *remark = &finding->remarks[finding->remark_count++];
    remark->text = copy(text);
    return remark;
}

static void finding_free(struct finding *finding)
{
    for (size_t i = 0; i < finding->remark_count; i++) {
        location_free(&finding->remarks[i].location);
        free(finding->remarks[i].text);
    }
    free(finding->remarks);
    free(finding->check);
}

void findings_move(struct findings *to, struct findings *from, const struct strings *disabled)
{
    for (size_t i = 0; i < from->count; i++) {
        if (strings_contain(disabled, from->items[i].check)) {
            finding_free(&from->items[i]);
        } else {
            to->items = grow(to->items, to->count, sizeof(*to->items));
            to->items[to->count++] = from->items[i];
        }
    }
    from->count = 0;
}

static int compare_locations(const struct location *a, const struct location *b)
{
    int order = strcmp(a->path != NULL ? a->path : "", b->path != NULL ? b->path : "");

    if (order == 0)
        order = compare_sizes(a->line, b->line);
    return order != 0 ? order : compare_sizes(a->column, b->column);
}

static int compare_warnings(const struct finding *a, const struct finding *b)
{
    int order = compare_locations(&a->remarks[0].location, &b->remarks[0].location);

    if (order == 0)
        order = strcmp(a->check, b->check);
    return order != 0 ? order : strcmp(a->remarks[0].text, b->remarks[0].text);
}

/* Compares notes too, so that the same one of several repeats is kept on every run. */
static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    int order = compare_warnings(a, b);

    if (order == 0)
        order = compare_sizes(a->remark_count, b->remark_count);
    for (size_t i = 1; order == 0 && i < a->remark_count; i++) {
        order = compare_locations(&a->remarks[i].location, &b->remarks[i].location);
        if (order == 0)
            order = strcmp(a->remarks[i].text, b->remarks[i].text);
    }
    return order;
}

void findings_sort_unique(struct findings *findings)
{
    size_t kept = 1;

    if (findings->count == 0)
        return;
    qsort(findings->items, findings->count, sizeof(*findings->items), compare_findings);
    for (size_t i = 1; i < findings->count; i++) {
        if (compare_warnings(&findings->items[kept - 1], &findings->items[i]) == 0)
            finding_free(&findings->items[i]);
        else
            findings->items[kept++] = findings->items[i];
    }
    findings->count = kept;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (struct findings){0};
}
