/* File names as SARIF writes them. */
#ifndef LINT_URI_H
#define LINT_URI_H

/* The URI of a canonical path: relative if it is beneath `base`, which may be NULL. */
char *uri_from_path(const char *base, const char *path);
/* The reverse. A URI that it cannot have written gives a path that names nothing. */
char *uri_to_path(const char *base, const char *uri);

#endif
