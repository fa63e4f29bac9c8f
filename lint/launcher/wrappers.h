/* Programs that a build puts in front of the compiler. */
#ifndef LINT_WRAPPERS_H
#define LINT_WRAPPERS_H

#include "string_list.h"

/*
 * Adds the compiler's own command, name first, to the empty list `words`. Returns false if it is a
 * script for sh -c that cannot be split.
 */
bool wrappers_remove(struct strings *words, const struct strings *command);

#endif
