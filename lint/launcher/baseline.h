/* --baseline: the findings of an earlier run. */
#ifndef LINT_BASELINE_H
#define LINT_BASELINE_H

#include "findings.h"
#include "options.h"

#include <jansson.h>

/* Returns the findings of an earlier run, or prints the reason and returns NULL. */
json_t *baseline_read(const char *path);
/* Sets `known` on each finding that the baseline has, and removes the match from the baseline. */
void baseline_mark(json_t *baseline, struct findings *findings, const struct options *options);

#endif
