/* The first phase: a summary of each unit. */
#ifndef LINT_SUMMARISE_H
#define LINT_SUMMARISE_H

#include "analysis.h"

/* Gives each unit that has not failed already a summary in the scratch directory, or fails it. */
void summarise_units(struct analysis *analysis);

#endif
