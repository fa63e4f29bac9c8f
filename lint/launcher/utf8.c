/* The launcher's UTF-8 decoder, and the escaping that is built on it. */
#include "utf8.h"

#include "alloc.h"
#include "compare.h"

#include <stdio.h>
#include <string.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

/* The second byte's range rules out overlong forms, surrogates and codes above U+10FFFF. */
static bool continues(unsigned char first, size_t index, unsigned char byte)
{
    int lowest = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    int highest = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;

    return index == 1 ? byte >= lowest && byte <= highest : (byte & 0xc0) == 0x80;
}

size_t utf8_decode(const char *text, size_t available, unsigned long *code)
{
    const unsigned char *bytes = (const unsigned char *)text;

    *code = bytes[0] < 0x80 ? bytes[0] : REPLACEMENT_CHARACTER;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    unsigned long value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (i == available || !continues(bytes[0], i, bytes[i]))
            return i;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    *code = value;
    return length;
}

size_t utf8_length(const char *text, size_t available)
{
    unsigned long code;
    size_t length = utf8_decode(text, available, &code);
    bool written_out = length == 3 && starts_with(text, "\xef\xbf\xbd");

    return code != REPLACEMENT_CHARACTER || written_out ? length : 0;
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
