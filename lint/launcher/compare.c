/* Compares and matches strings and sizes. */
#include "compare.h"

#include <string.h>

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
