/* Words for errno values. Only glibc knows their names, hence the table. */

/* With _GNU_SOURCE, glibc declares a strerror_r of its own in place of POSIX's. */
#undef _GNU_SOURCE
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE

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

void cby_errno_describe(char *buffer, size_t size, int code)
{
    char text[128] = "Unknown error";

    (void)strerror_r(code, text, sizeof(text));
    for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
        if (names[i].code == code) {
            (void)snprintf(buffer, size, "%s (%s): ", text, names[i].name);
            return;
        }
    }
    (void)snprintf(buffer, size, "%s (errno %d): ", text, code);
}
