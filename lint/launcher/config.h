/* clang-tidy's configuration for a unit. */
#ifndef LINT_CONFIG_H
#define LINT_CONFIG_H

#include "options.h"
#include "units.h"

/* Returns the --config argument for a unit, or fails the unit and returns NULL. */
char *config_argument(struct unit *unit, const struct options *options);

#endif
