/* The UTF-8 decoder. It is all in this header so that the command can share it. */
#ifndef CBY_BASE_UTF8_H
#define CBY_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * The length of the well-formed character at text, or 0. It reads at most `available` bytes, which
 * must be 1 or more, and none past a NUL.
 */
static inline size_t cby_utf8_decode(const unsigned char *text, size_t available,
                                     uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;

    if (length == 0 || length > available || *text > 0xf4)
        return 0;
    *character = length == 1 ? *text : *text & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (text[i] & 0x3fU);
    }
    if (*character < smallest[length] || *character > 0x10ffff || *character >> 11 == 0xd800 >> 11)
        return 0;
    return length;
}

static inline bool cby_is_ascii(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] >= 0x80)
            return false;
    }
    return true;
}

#endif
