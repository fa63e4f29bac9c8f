/* The compiler flags of a unit. */
#ifndef LINT_FLAGS_H
#define LINT_FLAGS_H

#include "string_list.h"
#include "units.h"

/* Appends to the unit's flags those of the given flags, or whole command, that clang-tidy needs. */
void flags_add(struct unit *unit, const struct strings *flags);
void flags_add_command(struct unit *unit, const struct strings *command);
/* Whether an error with no location is about this flag, and the flag may be left out. */
bool flag_is_refused(const char *flag, const char *error);

#endif
