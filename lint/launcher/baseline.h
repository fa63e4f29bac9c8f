/* --baseline: the findings of an earlier run. */
#ifndef LINT_BASELINE_H
#define LINT_BASELINE_H

#include "analysis.h"

#include <jansson.h>

/* Returns the results of an earlier run, or prints the reason and returns NULL. */
json_t *baseline_read(const char *path);
/* Sets `known` on each finding that the baseline has. */
void baseline_mark(const json_t *baseline, struct analysis *analysis);

#endif
