/* Memory, strings, paths and messages; see util.h. */
#include "util.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_FILE_SIZE = 1 << 29
};

void *must(void *allocated)
{
    if (allocated == NULL) {
        fputs("cubby-lint: out of memory\n", stderr);
        _exit(EXIT_TROUBLE);
    }
    return allocated;
}

char *copy(const char *text)
{
    return must(strdup(text));
}

char *copy_n(const char *text, size_t length)
{
    return must(strndup(text, length));
}

PRINTF_LIKE(1, 0) static char *format_list(const char *text, va_list arguments)
{
    char *result = NULL;

    return must(vasprintf(&result, text, arguments) < 0 ? NULL : result);
}

char *format(const char *text, ...)
{
    va_list arguments;

    va_start(arguments, text);
    char *result = format_list(text, arguments);
    va_end(arguments);
    return result;
}

void complain(const char *text, ...)
{
    va_list arguments;

    va_start(arguments, text);
    char *raw = format_list(text, arguments);
    va_end(arguments);
    char *safe = escape(raw);
    fprintf(stderr, "cubby-lint: %s\n", safe);
    free(safe);
    free(raw);
}

/* The capacity is implied: it doubles whenever the count reaches a power of two. */
void *grow(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) == 0)
        items = must(reallocarray(items, count * 2 + 2, item_size));
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}

void strings_take(struct strings *list, char *text)
{
    list->items = grow(list->items, list->count, sizeof(*list->items));
    list->items[list->count++] = text;
    list->items[list->count] = NULL;
}

void strings_add(struct strings *list, const char *text)
{
    strings_take(list, copy(text));
}

void strings_add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

bool strings_contain(const struct strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (equal(list->items[i], text))
            return true;
    return false;
}

int strings_compare(const struct strings *a, const struct strings *b)
{
    int order = compare_sizes(a->count, b->count);

    for (size_t i = 0; order == 0 && i < a->count; i++)
        order = strcmp(a->items[i], b->items[i]);
    return order;
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(*list->items), compare_items);
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);

    return length >= strlen(suffix) && equal(text + length - strlen(suffix), suffix);
}

bool matches_any(const char *text, const char *patterns)
{
    while (*patterns != '\0') {
        size_t length = strcspn(patterns, "* ");
        if (strncmp(text, patterns, length) == 0 &&
            (patterns[length] == '*' || text[length] == '\0'))
            return true;
        patterns += length + strspn(patterns + length, "* ");
    }
    return false;
}

int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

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

/* Not strvis(3), whose idea of UTF-8 follows the locale: SARIF must be UTF-8 in any. */
char *escape_n(const char *text, size_t length)
{
    char *result = must(calloc(length + 1, 4));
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

char *read_descriptor(int fd, size_t *size)
{
    size_t capacity = 4096;
    size_t used = 0;
    char *text = must(malloc(capacity));
    ssize_t got;

    while ((got = read(fd, text + used, capacity - used - 1)) != 0) {
        if (got < 0) {
            free(text);
            return NULL;
        }
        used += (size_t)got;
        if (used + 1 < capacity)
            continue;
        if (capacity >= MAX_FILE_SIZE) {
            free(text);
            errno = EFBIG;
            return NULL;
        }
        capacity *= 2;
        text = must(realloc(text, capacity));
    }
    text[used] = '\0';
    if (size != NULL)
        *size = used;
    return text;
}

char *read_file(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

    if (fd < 0)
        return NULL;
    char *text = read_descriptor(fd, size);
    int error = errno;
    close(fd);
    errno = error;
    return text;
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash != NULL ? slash + 1 : path;
}

bool path_ascend(char *path)
{
    char *slash = strrchr(path, '/');

    if (slash == NULL || equal(path, "/"))
        return false;
    slash[slash == path ? 1 : 0] = '\0';
    return true;
}

char *path_join(const char *directory, const char *path)
{
    if (path[0] == '/')
        return copy(path);
    return format("%s%s%s", directory, ends_with(directory, "/") ? "" : "/", path);
}

char *path_canonical(const char *path)
{
    char *real = realpath(path, NULL);

    return real != NULL ? real : copy(path);
}

const char *path_beneath(const char *directory, const char *path)
{
    size_t length = equal(directory, "/") ? 0 : strlen(directory);

    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}
