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

void finding_add_replacement(struct finding *finding, struct replacement replacement)
{
    finding->replacements =
        grow(finding->replacements, finding->replacement_count, sizeof(replacement));
    finding->replacements[finding->replacement_count++] = replacement;
}

void finding_drop_fix(struct finding *finding)
{
    for (size_t i = 0; i < finding->replacement_count; i++)
        free(finding->replacements[i].text);
    free(finding->replacements);
    finding->replacements = NULL;
    finding->replacement_count = 0;
}

bool finding_is_use(const struct finding *finding, size_t remark)
{
    return remark == 0 || starts_with(finding->remarks[remark].text, "also used by ");
}

int replacement_compare(const struct replacement *a, const struct replacement *b)
{
    int order = location_compare(&a->start, &b->start);

    if (order == 0)
        order = location_compare(&a->end, &b->end);
    return order != 0 ? order : strcmp(a->text, b->text);
}

static void finding_free(struct finding *finding)
{
    for (size_t i = 0; i < finding->remark_count; i++)
        free(finding->remarks[i].text);
    finding_drop_fix(finding);
    free(finding->remarks);
    free(finding->check);
}

void findings_move(struct findings *to, struct findings *from)
{
    for (size_t i = 0; i < from->count; i++) {
        to->items = grow(to->items, to->count, sizeof(*to->items));
        to->items[to->count++] = from->items[i];
    }
    from->count = 0;
}

void findings_filter(struct findings *findings,
                     bool (*is_wanted)(const struct finding *finding, const void *context),
                     const void *context)
{
    size_t kept = 0;

    for (size_t i = 0; i < findings->count; i++) {
        if (is_wanted(&findings->items[i], context))
            findings->items[kept++] = findings->items[i];
        else
            finding_free(&findings->items[i]);
    }
    findings->count = kept;
}

static int compare_warnings(const struct finding *a, const struct finding *b)
{
    int order = location_compare(&a->remarks[0].location, &b->remarks[0].location);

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
        order = location_compare(&a->remarks[i].location, &b->remarks[i].location);
        if (order == 0)
            order = strcmp(a->remarks[i].text, b->remarks[i].text);
    }
    if (order == 0)
        order = compare_sizes(a->severity, b->severity);
    return order != 0 ? order : compare_sizes(a->precision, b->precision);
}

/* A header's fix is certain only if every file that includes it agrees on the fix. */
static void merge_repeat(struct finding *kept, struct finding *repeat)
{
    bool same = kept->replacement_count == repeat->replacement_count;

    for (size_t i = 0; same && i < kept->replacement_count; i++)
        same = replacement_compare(&kept->replacements[i], &repeat->replacements[i]) == 0;
    if (!same)
        finding_drop_fix(kept);
    finding_free(repeat);
}

void findings_sort_unique(struct findings *findings)
{
    size_t kept = 1;

    if (findings->count == 0)
        return;
    qsort(findings->items, findings->count, sizeof(*findings->items), compare_findings);
    for (size_t i = 1; i < findings->count; i++) {
        if (compare_warnings(&findings->items[kept - 1], &findings->items[i]) == 0)
            merge_repeat(&findings->items[kept - 1], &findings->items[i]);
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
