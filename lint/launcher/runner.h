/* Runs clang-tidy on the units. */
#ifndef LINT_RUNNER_H
#define LINT_RUNNER_H

#include "findings.h"
#include "options.h"
#include "string_list.h"
#include "toolchain.h"
#include "units.h"

/* Analyses every unit that has not failed already, and lists the flags that clang refused. */
void runner_run(struct units *units, const struct options *options,
                const struct toolchain *toolchain, struct findings *findings,
                struct strings *refused);

#endif
