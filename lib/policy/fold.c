/* Folds names with utf8proc's tables. To fold more than a volume does can only refuse more. */
#include "policy/fold.h"

#include "base/array.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

struct text {
    char *bytes;
    size_t length, capacity;
};

/* Lowers ASCII letters, and leaves room for a terminator. */
static bool append(struct text *text, const char *bytes, size_t length)
{
    char *grown = cby_array_grow(text->bytes, &text->capacity, text->length + length + 1, 1);

    if (grown == NULL)
        return false;
    text->bytes = grown;
    for (size_t i = 0; i < length; i++)
        grown[text->length++] =
            (char)(bytes[i] >= 'A' && bytes[i] <= 'Z' ? bytes[i] | 0x20 : bytes[i]);
    return true;
}

/* NTFS and ZFS compare in upper case, which joins some letters that case folding keeps apart. */
static utf8proc_int32_t to_upper(utf8proc_int32_t character, void *unused)
{
    (void)unused;
    return utf8proc_toupper(character);
}

/* Unicode's caseless match decomposes both before and after it folds the case. */
static bool append_name(struct text *text, const char *name, size_t length)
{
    utf8proc_uint8_t *decomposed = NULL, *folded = NULL;

    if (cby_is_ascii(name, length))
        return append(text, name, length);

    utf8proc_ssize_t size =
        utf8proc_map_custom((const utf8proc_uint8_t *)name, (utf8proc_ssize_t)length, &decomposed,
                            UTF8PROC_DECOMPOSE | UTF8PROC_IGNORE, NULL, NULL);

    if (size >= 0)
        size = utf8proc_map_custom(decomposed, size, &folded,
                                   UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD, to_upper, NULL);

    bool done = size >= 0 ? append(text, (const char *)folded, (size_t)size)
                          : size == UTF8PROC_ERROR_INVALIDUTF8 && append(text, name, length);

    free(decomposed);
    free(folded);
    return done;
}

/* How much of path to fold in one piece: all of it if that is ASCII, or else up to a slash. */
static size_t piece_length(const char *path, size_t length, bool is_ascii)
{
    const char *slash = is_ascii ? NULL : memchr(path, '/', length);

    return slash != NULL ? (size_t)(slash - path) + 1 : length;
}

int cby_fold(const char *path, size_t length, char **folded, cubby_error **error)
{
    struct text text = {0};
    bool is_ascii = cby_is_ascii(path, length);
    size_t at = 0;

    do {
        size_t size = piece_length(path + at, length - at, is_ascii);

        if (!append_name(&text, path + at, size)) {
            free(text.bytes);
            return cby_fail_memory(error);
        }
        at += size;
    } while (at < length);
    text.bytes[text.length] = '\0';
    *folded = text.bytes;
    return 0;
}
