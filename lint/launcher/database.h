/* The compilation database. */
#ifndef LINT_DATABASE_H
#define LINT_DATABASE_H

#include "options.h"
#include "units.h"

/* Adds a unit for each entry. Prints the reason if it returns false. */
bool database_read(struct units *units, const struct options *options);

#endif
