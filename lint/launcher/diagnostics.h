/* The diagnostics that clang-tidy exports. */
#ifndef LINT_DIAGNOSTICS_H
#define LINT_DIAGNOSTICS_H

#include "findings.h"
#include "process.h"
#include "units.h"

/* The plugin starts a diagnostic with this when it gave up on part of a file. */
#define LIMIT_PREFIX "analysis limit:"

/* Splits one clang-tidy's diagnostics into findings and errors, or fails the unit. */
void diagnostics_read(struct unit *unit, const struct process *process, struct findings *findings,
                      struct findings *errors);

#endif
