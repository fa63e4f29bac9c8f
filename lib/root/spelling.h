/* Keeps two names that a volume takes for one from sharing a root, a lock or a flag. */
#ifndef CBY_ROOT_SPELLING_H
#define CBY_ROOT_SPELLING_H

#include "base/error.h"

/*
 * For an entry that was just found in dir, whose path is label: 1 if name is its own spelling, 0 if
 * it has gone since, and otherwise -EACCES.
 */
int cby_spelling_check(int dir, const char *label, const char *name, cubby_error **error);

#endif
