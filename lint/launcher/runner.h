/* Runs one analysis of the units. */
#ifndef LINT_RUNNER_H
#define LINT_RUNNER_H

#include "analysis.h"

/*
 * Analyses a copy of the units. The caller sets the options, toolchain and cache, and zeroes the
 * rest. Prints the reason if it returns false, which means that nothing could be run.
 */
bool runner_run(struct analysis *analysis, const struct units *units);
/* Frees what runner_run made, and leaves the analysis ready for another run. */
void runner_reset(struct analysis *analysis);

#endif
