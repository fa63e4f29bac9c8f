/* Reads whole files into memory. */
#ifndef LINT_FILE_H
#define LINT_FILE_H

#include <stddef.h>

/* Both read to the end, below 512 MiB, and add a NUL. On failure they set errno and give NULL. */
char *read_descriptor(int fd, size_t *size);
char *read_file(const char *path, size_t *size);

#endif
