/*
 * Which system this is built for. Only lib/os may ask: a header here is the contract, and
 * NAME_linux.c, NAME_bsd.c, NAME_darwin.c and NAME_freebsd.c are each wrapped whole in one #if.
 * Windows has the folder windows/ instead: see mk/windows.mk. Any folder may read these constants.
 *
 * Unless its comment says otherwise, a function in lib/os returns as a system call does, with -1
 * and errno, retries after a signal, and makes descriptors close-on-exec.
 */
#ifndef CBY_OS_SYSTEM_H
#define CBY_OS_SYSTEM_H

#include <errno.h>

#if defined(__linux__)
#define CBY_LINUX 1
#else
#define CBY_LINUX 0
#endif

#if defined(__APPLE__) && !CBY_LINUX
#define CBY_DARWIN 1
#else
#define CBY_DARWIN 0
#endif

#if defined(_WIN32)
#define CBY_WINDOWS 1
#else
#define CBY_WINDOWS 0
#endif

#define CBY_FREEBSD (!CBY_LINUX && !CBY_DARWIN && !CBY_WINDOWS)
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
