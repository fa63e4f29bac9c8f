/* --baseline: the findings of an earlier run. */
#ifndef LINT_BASELINE_H
#define LINT_BASELINE_H

#include "findings.h"
#include "options.h"

#include <jansson.h>

/* Returns the findings of an earlier run, for baseline_mark to use up; or NULL, having said why. */
json_t *baseline_read(const char *path);
void baseline_mark(json_t *baseline, struct findings *findings, const struct options *options);

#endif
