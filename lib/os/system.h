/*
 * Which system this is built for. Only lib/os may ask: a header here is the contract, and
 * NAME_linux.c, NAME_bsd.c, NAME_darwin.c and NAME_freebsd.c are each wrapped whole in one #if.
 *
 * Unless its comment says otherwise, a function in lib/os returns as a system call does, with -1
 * and errno, retries after a signal, and makes descriptors close-on-exec.
 */
#ifndef CBY_OS_SYSTEM_H
#define CBY_OS_SYSTEM_H

#include <errno.h>

#if defined(__linux__)
#define CBY_LINUX 1
#define CBY_DARWIN 0
#define CBY_FREEBSD 0
#elif defined(__APPLE__)
#define CBY_LINUX 0
#define CBY_DARWIN 1
#define CBY_FREEBSD 0
#else
#define CBY_LINUX 0
#define CBY_DARWIN 0
#define CBY_FREEBSD 1
#endif

#define CBY_BSD (CBY_DARWIN || CBY_FREEBSD)

/* macOS has two numbers for "not supported". The rest of cubby knows only ENOTSUP. */
#if CBY_DARWIN
#define CBY_UNIFY_ERRNO() ((void)(errno == EOPNOTSUPP && (errno = ENOTSUP)))
#else
#define CBY_UNIFY_ERRNO() ((void)0)
#endif

/* Repeats a system call for as long as a signal interrupts it. */
#define CBY_RETRY(call)                                                                            \
    __extension__({                                                                                \
        __typeof__(call) retried_;                                                                 \
        do                                                                                         \
            retried_ = (call);                                                                     \
        while (retried_ == -1 && errno == EINTR);                                                  \
        CBY_UNIFY_ERRNO();                                                                         \
        retried_;                                                                                  \
    })

/* The answer of a call that this system lacks. Its caller has another way. */
static inline int cby_unsupported(void)
{
    errno = ENOSYS;
    return -1;
}

#endif
