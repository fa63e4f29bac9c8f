/* Path names. */
#ifndef LINT_PATH_H
#define LINT_PATH_H

#include <stdbool.h>

const char *path_base(const char *path);
/* Cuts the last component off an absolute path. False at the root. */
bool path_ascend(char *path);
char *path_join(const char *directory, const char *path);
/* The real path, or a copy of `path` if it has none. */
char *path_canonical(const char *path);
/* The part of `path` that is beneath `directory`, or NULL. Both are canonical. */
const char *path_beneath(const char *directory, const char *path);

#endif
