/* Words for errno values. Only glibc knows their names, hence the table. */
#include "base/errno_name.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// clang-format off
#define NAMED(code) {code, #code}
// clang-format on

static const struct {
    int code;
    const char *name;
} names[] = {
    NAMED(EPERM),      NAMED(ENOENT),   NAMED(ESRCH),       NAMED(EINTR),
    NAMED(EIO),        NAMED(ENXIO),    NAMED(E2BIG),       NAMED(ENOEXEC),
    NAMED(EBADF),      NAMED(ECHILD),   NAMED(EDEADLK),     NAMED(ENOMEM),
    NAMED(EACCES),     NAMED(EFAULT),   NAMED(EBUSY),       NAMED(EEXIST),
    NAMED(EXDEV),      NAMED(ENODEV),   NAMED(ENOTDIR),     NAMED(EISDIR),
    NAMED(EINVAL),     NAMED(ENFILE),   NAMED(EMFILE),      NAMED(ETXTBSY),
    NAMED(EFBIG),      NAMED(ENOSPC),   NAMED(EROFS),       NAMED(EMLINK),
    NAMED(EPIPE),      NAMED(ERANGE),   NAMED(EWOULDBLOCK), NAMED(ENAMETOOLONG),
    NAMED(ENOLCK),     NAMED(ENOSYS),   NAMED(ENOTEMPTY),   NAMED(ELOOP),
    NAMED(EOVERFLOW),  NAMED(EILSEQ),   NAMED(EBADMSG),     NAMED(ENOTSOCK),
    NAMED(EPROTOTYPE), NAMED(ENOTSUP),  NAMED(EADDRINUSE),  NAMED(ECONNRESET),
    NAMED(ENOBUFS),    NAMED(ENOTCONN), NAMED(ETIMEDOUT),   NAMED(ECONNREFUSED),
    NAMED(ESTALE),     NAMED(EDQUOT),   NAMED(ECANCELED),
};

static const char *text_of(int code, char *buffer, size_t size)
{
#if defined(__GLIBC__) && defined(_GNU_SOURCE)
    return strerror_r(code, buffer, size);
#else
    return strerror_r(code, buffer, size) == 0 ? buffer : "Unknown error";
#endif
}

void cby_errno_describe(char *buffer, size_t size, int code)
{
    char storage[128];
    const char *text = text_of(code, storage, sizeof(storage));

    for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
        if (names[i].code == code) {
            (void)snprintf(buffer, size, "%s (%s): ", text, names[i].name);
            return;
        }
    }
    (void)snprintf(buffer, size, "%s (errno %d): ", text, code);
}
