/* The second phase: the checks, on the summaries. */
#ifndef LINT_PROGRAM_H
#define LINT_PROGRAM_H

#include "analysis.h"

/* Checks the units that have summaries as one program or, with --per-file, each as its own. */
void program_check(struct analysis *analysis);

#endif
