/* What the files of rules share. README.md says how they are built and used. */
#ifndef BSD_RULES_RULES_H
#define BSD_RULES_RULES_H

#include "bsd-rules/include/bsd_rules.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#define DARWIN BSD_RULES_DARWIN
#define FREEBSD (!DARWIN)

/*
 * Starts the function that the linker puts in place of a call, and declares linux_NAME, the call
 * itself. glibc's symbols for large files end in 64, and so must NAME.
 */
#define WRAP(type, name, parameters)                                                               \
    type linux_##name parameters __asm__("__real_" #name);                                         \
    type bsd_##name parameters __asm__("__wrap_" #name);                                           \
    type bsd_##name parameters

/* For rules that need Linux's own answer to these. */
int linux_fcntl64(int fd, int command, ...) __asm__("__real_fcntl64");
int linux_openat64(int dir, const char *path, int flags, ...) __asm__("__real_openat64");
int linux_fstatat64(int dir, const char *path, struct stat *status,
                    int flags) __asm__("__real_fstatat64");

static inline int fail(int code)
{
    errno = code;
    return -1;
}

/* The S_IFMT bits of a name, or of dir itself if the name is empty; 0 if it is missing. */
mode_t type_at(int dir, const char *name);

/* The name that a lookup of path finds, which may be in buffer. See names.c. */
const char *stored_name(int dir, const char *path, char buffer[static NAME_MAX + 1]);

/* False for a pipe. */
bool is_named_fifo(int fd);

/* Waits a millisecond. */
void pause_briefly(void);

#endif
