/* What cubby takes from libbsd elsewhere, which has no port to Windows. */
#ifndef CBY_OS_WINDOWS_BSD_H
#define CBY_OS_WINDOWS_BSD_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define strlcpy cby_strlcpy
#define strlcat cby_strlcat
#define strtonum cby_strtonum
#define arc4random cby_arc4random
#define arc4random_buf cby_arc4random_buf

static inline size_t cby_strlcpy(char *to, const char *from, size_t size)
{
    size_t length = strlen(from), kept = length < size ? length : size - 1;

    if (size > 0) {
        memcpy(to, from, kept);
        to[kept] = '\0';
    }
    return length;
}

static inline size_t cby_strlcat(char *to, const char *from, size_t size)
{
    size_t length = strnlen(to, size);

    return length + cby_strlcpy(to + length, from, size - length);
}

static inline long long cby_strtonum(const char *text, long long least, long long most,
                                     const char **fault)
{
    char *end;
    long long number = strtoll(text, &end, 10);
    int is_valid = end != text && *end == '\0' && number >= least && number <= most;

    if (fault != NULL)
        *fault = is_valid ? NULL : "invalid";
    return is_valid ? number : 0;
}

uint32_t cby_arc4random(void);
void cby_arc4random_buf(void *buffer, size_t size);

#endif
