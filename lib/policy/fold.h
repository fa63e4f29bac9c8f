/* One spelling for all the names that a file system may take for the same. */
#ifndef CBY_POLICY_FOLD_H
#define CBY_POLICY_FOLD_H

#include "base/error.h"

/*
 * Folds the case and the Unicode form of each name in path, and drops the characters that HFS+ and
 * ext4 ignore. A name that is not UTF-8 has only its ASCII letters folded. *folded is to be freed.
 */
int cby_fold(const char *path, size_t length, char **folded, cubby_error **error);

#endif
