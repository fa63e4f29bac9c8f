/* The diagnostics that clang-tidy exports. */
#ifndef LINT_DIAGNOSTICS_H
#define LINT_DIAGNOSTICS_H

#include "findings.h"
#include "process.h"
#include "table.h"

/* The plugin starts a diagnostic with this when it gave up on part of a file. */
#define LIMIT_PREFIX "analysis limit:"

/*
 * Splits the diagnostics of a clang-tidy that ran in `directory` into findings and errors. Returns
 * NULL, or the first thing that is wrong with them.
 */
char *diagnostics_read(const struct process *process, const char *directory, struct table *sources,
                       struct findings *findings, struct findings *errors);

#endif
