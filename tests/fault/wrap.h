/*
 * How a wrapper is written. `run` renames the library's calls of NAME to fault_NAME, so the tests'
 * own calls, and a wrapper's call of the real function, go straight to the C library.
 */
#ifndef FAULT_WRAP_H
#define FAULT_WRAP_H

#include "fault/inject.h"

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>

/* On FUSE and network file systems, a signal can interrupt any call on a file. */
#define ON_FILE (CAN_EIO | CAN_ENOMEM | CAN_EINTR)
#define ON_NAME (ON_FILE | CAN_EACCES)
#define CREATES (ON_NAME | CAN_ENOSPC)
#define WRITES (ON_FILE | CAN_ENOSPC)

#define STRIKES_AS(call, can, fd, path) strikes(call, __builtin_return_address(0), can, fd, path)
#define STRIKES(can, fd, path) STRIKES_AS(&__func__[sizeof("fault_") - 1], can, fd, path)

/* Makes the compiler hold a wrapper to the real function's type. */
#define WRAPPER(name) __typeof__(name) fault_##name

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP(type, name, parameters, arguments, can, fd, path)                                     \
    WRAPPER(name);                                                                                 \
    type fault_##name parameters                                                                   \
    {                                                                                              \
        return STRIKES(can, fd, path) ? -1 : name arguments;                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

static inline int refuse(int code)
{
    errno = code;
    return -1;
}

/* Serves syscall(2), whose other arguments are in list. */
long raw_copy_file_range(const void *caller, va_list list);

/* For what the library hands to its caller. */
void fault_free(void *block);
/* Takes a line that the library wrote to standard error. */
void overhear(const char *line);

#endif
