/* Makes any bytes safe for a terminal. strvis(3) would also mangle UTF-8 in the C locale. */
#include "base/utf8.h"

#include <cubby.h>
#include <stdio.h>
#include <string.h>

/* Line separators and direction overrides can disguise a name as well as the controls can. */
static bool is_harmless(uint32_t character)
{
    return character >= 0x20 && character != '\\' && !(character >= 0x7f && character <= 0x9f) &&
           !(character >= 0x2028 && character <= 0x202e) &&
           !(character >= 0x2066 && character <= 0x2069);
}

static size_t escape_byte(unsigned char byte, char piece[static 5])
{
    static const char plain[] = "\\\n\r\t", letters[] = "\\nrt";
    const char *found = strchr(plain, byte);

    return (size_t)(found != NULL ? snprintf(piece, 5, "\\%c", letters[found - plain])
                                  : snprintf(piece, 5, "\\x%02x", byte));
}

size_t cubby_escape(char *buffer, size_t size, const char *text)
{
    const unsigned char *at = (const unsigned char *)(text != NULL ? text : "");
    size_t needed = 0, written = 0;

    while (*at != '\0') {
        uint32_t character = 0;
        size_t length = cby_utf8_decode(at, SIZE_MAX, &character);
        char piece[5];

        if (length > 0 && is_harmless(character)) {
            memcpy(piece, at, length);
            at += length;
        } else {
            length = escape_byte(*at++, piece);
        }
        needed += length;
        if (needed < size) {
            memcpy(buffer + written, piece, length);
            written = needed;
        }
    }
    if (size > 0)
        buffer[written] = '\0';
    return needed;
}
