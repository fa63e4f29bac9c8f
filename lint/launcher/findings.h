/* What the checks found. */
#ifndef LINT_FINDINGS_H
#define LINT_FINDINGS_H

#include "source.h"
#include "string_list.h"

/* A warning or a note. */
struct remark {
    struct location location;
    char *text;
};

struct finding {
    char *check;
    struct remark *remarks; /* the warning, then its notes */
    size_t remark_count;
    bool known; /* the baseline has it */
};

struct findings {
    struct finding *items;
    size_t count;
};

struct finding *findings_add(struct findings *findings, const char *check);
struct remark *finding_add_remark(struct finding *finding, const char *text);
/* Moves every finding of `from` to `to`, dropping those of disabled checks. */
void findings_move(struct findings *to, struct findings *from, const struct strings *disabled);
/* Sorts by location and drops repeats, such as a header's finding seen from several files. */
void findings_sort_unique(struct findings *findings);
void findings_free(struct findings *findings);

#endif
