/* Replacing a source file. */
#ifndef LINT_REPLACE_H
#define LINT_REPLACE_H

#include "inputs.h"

/*
 * Atomically gives the file new content, with the same owner, mode and ACL, unless it has changed
 * during the run. Returns NULL, or why it was left as it is.
 */
char *replace_file(struct inputs *inputs, const char *path, const char *bytes, size_t size);

#endif
