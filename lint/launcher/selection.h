/* Which units to analyse. */
#ifndef LINT_SELECTION_H
#define LINT_SELECTION_H

#include "options.h"
#include "units.h"

/*
 * Adds the units that the command line asks for, sorted, each once. Prints the reason if it returns
 * false.
 */
bool units_select(struct units *units, const struct options *options);

#endif
