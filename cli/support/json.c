/* JSON string escaping. */
#include "support/json.h"

#include "base/utf8.h"

#include <stdint.h>
#include <string.h>

#define REPLACEMENT 0xfffdU
#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

static bool is_plain(unsigned char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* is_plain for eight bytes at once: each term sets the top bit of a byte that fails one test. */
static bool is_plain_word(const char *text)
{
    uint64_t word;

    memcpy(&word, text, sizeof(word));
    return ((word | (word - EACH_BYTE(' ')) | (word + EACH_BYTE(1)) |
             ((word ^ EACH_BYTE('"')) - EACH_BYTE(1)) | ((word ^ EACH_BYTE('\\')) - EACH_BYTE(1))) &
            EACH_BYTE(0x80)) == 0;
}

size_t json_plain_length(const char *text, size_t length)
{
    size_t at = 0;

    while (length - at >= 8 && is_plain_word(text + at))
        at += 8;
    if (length >= 8 && length - at < 8 && is_plain_word(text + length - 8))
        return length;
    while (at < length && is_plain((unsigned char)text[at]))
        at++;
    return at;
}

bool json_is_utf8(const char *text, size_t length)
{
    uint32_t character;

    for (size_t at = 0, step; at < length; at += step) {
        step = cby_utf8_decode((const unsigned char *)text + at, length - at, &character);
        if (step == 0)
            return false;
    }
    return true;
}

void json_hex(char digits[static 2], unsigned char byte)
{
    digits[0] = "0123456789abcdef"[byte >> 4];
    digits[1] = "0123456789abcdef"[byte & 0xf];
}

static size_t escape_unit(char *buffer, uint32_t unit)
{
    buffer[0] = '\\';
    buffer[1] = 'u';
    json_hex(buffer + 2, (unsigned char)(unit >> 8));
    json_hex(buffer + 4, (unsigned char)unit);
    return 6;
}

/* Writes the escape of a character that is_plain refuses, and returns its length. */
static size_t escape_character(char *buffer, uint32_t character)
{
    static const char letters[] = {
        ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};

    if (character < sizeof(letters) && letters[character] != '\0') {
        buffer[0] = '\\';
        buffer[1] = letters[character];
        return 2;
    }
    if (character < 0x10000)
        return escape_unit(buffer, character);
    return escape_unit(buffer, 0xd800 + ((character - 0x10000) >> 10)) +
           escape_unit(buffer + 6, 0xdc00 + (character & 0x3ff));
}

size_t json_escape(char *buffer, size_t size, const char **text, const char *end)
{
    const char *at = *text;
    size_t used = 0;

    while (at < end && size - used >= JSON_CHARACTER_MAX) {
        if (is_plain((unsigned char)*at)) {
            buffer[used++] = *at++;
            continue;
        }

        uint32_t character = 0;
        size_t length = cby_utf8_decode((const unsigned char *)at, (size_t)(end - at), &character);

        used += escape_character(buffer + used, length > 0 ? character : REPLACEMENT);
        at += length > 0 ? length : 1;
    }
    *text = at;
    return used;
}

void json_put_string(const char *text, FILE *stream)
{
    const char *end = text + strlen(text);
    char buffer[256];

    (void)fputc('"', stream);
    while (text < end)
        (void)fwrite(buffer, 1, json_escape(buffer, sizeof(buffer), &text, end), stream);
    (void)fputc('"', stream);
}

void json_put_member(const char *key, const char *text, FILE *stream)
{
    (void)fprintf(stream, "\"%s\":", key);
    json_put_string(text, stream);
    if (json_is_utf8(text, strlen(text)))
        return;
    (void)fprintf(stream, ",\"%s_hex\":\"", key);
    for (; *text != '\0'; text++)
        (void)fprintf(stream, "%02x", (unsigned char)*text);
    (void)fputc('"', stream);
}
