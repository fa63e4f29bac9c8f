/* strerror_r, with words for the errno values that Windows's C library cannot name. */
#include <stdio.h>

int cby_strerror_r(int code, char *text, size_t size)
{
    static const struct {
        int code;
        const char *text;
    } words[] = {
        {EBADMSG, "Bad message"},
        {EBUSY, "In use by another program"},
        {ECANCELED, "Operation canceled"},
        {EDQUOT, "Disk quota exceeded"},
        {ELOOP, "Too many levels of symbolic links"},
        {ENOTSUP, "Operation not supported"},
        {ESTALE, "Stale file handle"},
        {ETIMEDOUT, "Timed out"},
        {EWOULDBLOCK, "Resource temporarily unavailable"},
    };

    for (size_t i = 0; i < sizeof(words) / sizeof(*words); i++) {
        if (words[i].code == code)
            return snprintf(text, size, "%s", words[i].text) < 0;
    }
    return strerror_s(text, size, code);
}
