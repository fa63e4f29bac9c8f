/*
 * Finds the names after #include, #include_next and __has_include without preprocessing. It also
 * finds those in comments and in skipped branches, which costs the cache only a few look-ups.
 */
#include "includes.h"

#include "alloc.h"
#include "compare.h"

#include <string.h>

static const char keyword[] = "include";

static bool follows_hash(const char *text, const char *at)
{
    while (at > text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at > text && at[-1] == '#';
}

/* Reads the name that follows the keyword. Returns false if there is none. */
static bool add_name(struct includes *includes, const char *at)
{
    if (starts_with(at, "_next"))
        at += strlen("_next");
    at += strspn(at, " \t(\\\r\n");
    if (*at != '"' && *at != '<')
        return false;
    bool quoted = *at++ == '"';
    size_t length = strcspn(at, quoted ? "\"\r\n" : "<>\r\n");
    if (at[length] != (quoted ? '"' : '>'))
        return false;
    strings_take(quoted ? &includes->quoted : &includes->angled, copy_n(at, length));
    return true;
}

void includes_scan(struct includes *includes, const char *text, size_t size)
{
    const size_t length = strlen(keyword);
    const char *end = text + size;

    for (const char *at = text; (at = memmem(at, (size_t)(end - at), keyword, length)) != NULL;
         at += length)
        if (!add_name(includes, at + length) && follows_hash(text, at))
            includes->computed = true;
}

void includes_free(struct includes *includes)
{
    strings_free(&includes->quoted);
    strings_free(&includes->angled);
}
