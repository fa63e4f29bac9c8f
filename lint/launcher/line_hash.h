/* primaryLocationLineHash: the fingerprint by which GitHub code scanning follows an alert. */
#ifndef LINT_LINE_HASH_H
#define LINT_LINE_HASH_H

#include "source.h"
#include "table.h"

/* `files` remembers the hashes of each source. Free it with table_free and free. */
char *line_hash(struct table *files, const struct location *location);

#endif
