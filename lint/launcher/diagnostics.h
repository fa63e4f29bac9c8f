/* The diagnostics that clang-tidy exports. */
#ifndef LINT_DIAGNOSTICS_H
#define LINT_DIAGNOSTICS_H

#include "findings.h"
#include "process.h"
#include "units.h"

/* How the plugin starts a diagnostic to say that it gave up on something. */
#define LIMIT_PREFIX "analysis limit:"

/* Sorts what one clang-tidy exported into findings and errors. Fails the unit if it cannot. */
void diagnostics_read(struct unit *unit, const struct process *process, struct findings *findings,
                      struct findings *errors);

#endif
