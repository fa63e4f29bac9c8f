/* Reads and writes whole files. */
#ifndef LINT_FILE_H
#define LINT_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* These read to the end, below 512 MiB, and add a NUL. On failure they set errno and give NULL. */
char *read_descriptor(int fd, size_t *size);
char *read_file_at(int directory, const char *path, size_t *size);
char *read_file(const char *path, size_t *size);
/* Returns NULL if the path names a regular file that may be read, or else why not. */
const char *regular_file_problem(const char *path);
/* Both set errno if they return false. write_file makes a new file, for its owner alone. */
bool write_all(int fd, const char *bytes, size_t size);
bool write_file(const char *path, const char *bytes, size_t size);

#endif
