/* The launcher's UTF-8 decoder, and the escaping that is built on it. */
#include "utf8.h"

#include "alloc.h"
#include "compare.h"

#include <stdio.h>
#include <string.h>

size_t utf8_length(const char *text, size_t available)
{
    static const unsigned long smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > available)
        return 0;
    unsigned long code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

size_t bom_length(const char *text)
{
    return starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
}

static bool is_control(const char *character)
{
    const unsigned char *bytes = (const unsigned char *)character;

    return (bytes[0] < ' ' && bytes[0] != '\t') || bytes[0] == 0x7f ||
           (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

/* strvis(3) is not used because it follows the locale, and SARIF must be UTF-8 in any. */
char *escape_n(const char *text, size_t length)
{
    char *result = must_alloc(calloc(length + 1, 4));
    char *end = result;

    for (size_t i = 0; i < length;) {
        size_t step = utf8_length(text + i, length - i);
        if (step == 0 || is_control(text + i)) {
            end += snprintf(end, 5, "\\x%02x", (unsigned char)text[i++]);
        } else {
            end = mempcpy(end, text + i, step);
            i += step;
        }
    }
    return result;
}

char *escape(const char *text)
{
    return escape_n(text, strlen(text));
}
