/* Apps, names, and the entries that names stand for in a root. */
#ifndef CBY_ROOT_NAME_H
#define CBY_ROOT_NAME_H

#include "base/error.h"
#include "base/layout.h"

/* A name, a key's digits and the longest suffix. */
#define CBY_ENTRY_SIZE (CUBBY_NAME_MAX + 1 + CBY_KEY_DIGITS + sizeof(CBY_LONGEST_SUFFIX))

/* what is "app" or "name". Neither may carry a key's digits beyond CUBBY_NAME_MAX. */
int cby_name_check(const char *what, const char *name, cubby_error **error);

/* Checks name, which may be a keyed one, and joins it to suffix. */
int cby_name_entry(char entry[static CBY_ENTRY_SIZE], const char *name, const char *suffix,
                   cubby_error **error);

/* cubby_name_with_key, for the library itself. */
int cby_name_with_key(const char *name, const char *key, char **keyed, cubby_error **error);

/* The entry of the same name as sibling, with another suffix. */
void cby_name_sibling(char entry[static CBY_ENTRY_SIZE], const char *sibling, const char *suffix);

#endif
