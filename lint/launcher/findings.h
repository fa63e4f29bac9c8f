/* What the checks found. */
#ifndef LINT_FINDINGS_H
#define LINT_FINDINGS_H

#include "rules.h"
#include "source.h"

/* A warning or a note. */
struct remark {
    struct location location;
    char *text;
};

/* The text that is to take the place of the bytes from `start` up to `end`. */
struct replacement {
    struct location start;
    struct location end;
    char *text;
};

struct finding {
    char *check;
    struct remark *remarks; /* the warning, then its notes */
    size_t remark_count;
    struct replacement *replacements; /* together, its fix */
    size_t replacement_count;
    enum grade severity;
    enum grade precision;
    bool known; /* the baseline has it */
};

struct findings {
    struct finding *items;
    size_t count;
};

struct finding *findings_add(struct findings *findings, const char *check);
struct remark *finding_add_remark(struct finding *finding, const char *text);
/* Takes over the replacement's text. */
void finding_add_replacement(struct finding *finding, struct replacement replacement);
void finding_drop_fix(struct finding *finding);
/* Whether the remark is a use of the finding's cause: the warning, or a note of another use. */
bool finding_is_use(const struct finding *finding, size_t remark);
int replacement_compare(const struct replacement *a, const struct replacement *b);

void findings_move(struct findings *to, struct findings *from);
void findings_filter(struct findings *findings,
                     bool (*is_wanted)(const struct finding *finding, const void *context),
                     const void *context);
/* Sorts by location and drops repeats, such as a header's finding seen from several files. */
void findings_sort_unique(struct findings *findings);
void findings_free(struct findings *findings);

#endif
