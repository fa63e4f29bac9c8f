/* --format sarif. */
#ifndef LINT_SARIF_H
#define LINT_SARIF_H

#include "findings.h"
#include "options.h"
#include "units.h"

void sarif_print(const struct findings *findings, const struct units *units,
                 const struct options *options);

#endif
