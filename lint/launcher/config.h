/* clang-tidy's configuration. */
#ifndef LINT_CONFIG_H
#define LINT_CONFIG_H

#include "options.h"
#include "units.h"

/* Returns the value of --config and sets the unit's models, or fails the unit and returns NULL. */
char *config_for_unit(struct unit *unit, const struct options *options);
/* Returns the value of --config for the second phase. Each summary has its unit's own options. */
char *config_for_program(const struct options *options);

#endif
