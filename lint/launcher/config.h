/* clang-tidy's configuration for a unit. */
#ifndef LINT_CONFIG_H
#define LINT_CONFIG_H

#include "options.h"
#include "units.h"

/* The --config argument for a unit; or NULL, having failed the unit. */
char *config_argument(struct unit *unit, const struct options *options);

#endif
