/* Escaped text is printable ASCII, and an independent parser reads the original back from it. */
#include "fuzz.h"

#include "support/json.h"

#include <jansson.h>

/* Escapes through a buffer of this size, as many times as it takes. */
static size_t quote(char *quoted, size_t buffer_size, const char *text, size_t length)
{
    char *buffer = allocate(buffer_size);
    size_t used = 0;

    quoted[used++] = '"';
    for (const char *end = text + length; text < end;) {
        size_t written = json_escape(buffer, buffer_size, &text, end);

        require(written > 0 && text <= end);
        memcpy(quoted + used, buffer, written);
        used += written;
    }
    quoted[used++] = '"';
    free(buffer);
    return used;
}

static void check_escape(const char *text, size_t length)
{
    char quoted[6 * FUZZ_MAX + 2];
    size_t used = quote(quoted, JSON_CHARACTER_MAX + length % 16, text, length);
    json_t *parsed = json_loadb(quoted, used, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    json_t *original = json_stringn(text, length); /* NULL unless it is UTF-8 */
    size_t plain = 0;

    for (size_t i = 0; i < used; i++)
        require(quoted[i] >= ' ' && quoted[i] <= '~');
    while (plain < length && quoted[1 + plain] != '\\')
        plain++;
    require(json_plain_length(text, length) == plain);
    require(parsed != NULL);
    require(json_is_utf8(text, length) == (original != NULL));
    require(original == NULL || json_equal(parsed, original));
    json_decref(parsed);
    json_decref(original);
}

/* Any name can be had back from a member: from its text, or else from its hex. */
static void check_member(const char *name)
{
    char *object = NULL, hex[2 * FUZZ_MAX + 1] = "";
    size_t size = 0;
    FILE *stream = open_memstream(&object, &size);

    require(stream != NULL && fputc('{', stream) != EOF);
    json_put_member("name", name, stream);
    require(fputc('}', stream) != EOF && fclose(stream) == 0);
    for (size_t i = 0; name[i] != '\0'; i++)
        json_hex(hex + 2 * i, (unsigned char)name[i]);

    json_t *parsed = json_loads(object, 0, NULL);
    const char *text = json_string_value(json_object_get(parsed, "name"));
    const char *exact = json_string_value(json_object_get(parsed, "name_hex"));

    require(text != NULL && (exact == NULL) == (strcmp(text, name) == 0));
    require(exact == NULL || strcmp(exact, hex) == 0);
    json_decref(parsed);
    free(object);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char name[FUZZ_MAX + 1] = "";

    if (size > FUZZ_MAX)
        return 0;
    check_escape((const char *)data, size);
    check_member(memcpy(name, data, size));
    return 0;
}
