/* Compares paths as Windows may. It errs towards refusing: narrow for roots, wide for rules. */
#include "policy/windows/alias.h"

#include "base/utf8.h"
#include "base/windows_name.h"

#include <string.h>
#include <utf8proc.h>

/* NTFS has a table of UTF-16 units, without such one-way pairs as the dotless i and I. */
static bool is_lower_of(utf8proc_int32_t lower, utf8proc_int32_t upper)
{
    return lower <= 0xffff && utf8proc_toupper(lower) == upper && utf8proc_tolower(upper) == lower;
}

static bool starts_in_any_case(const char *path, const struct cby_path *root)
{
    for (size_t at = 0, size; at < root->length; at += size) {
        uint32_t ours = 0, theirs = 0;

        size = cby_utf8_decode((const unsigned char *)root->text + at, 4, &ours);
        if (size == 0 || cby_utf8_decode((const unsigned char *)path + at, 4, &theirs) != size)
            return false;
        if (ours != theirs && !is_lower_of((int32_t)ours, (int32_t)theirs) &&
            !is_lower_of((int32_t)theirs, (int32_t)ours))
            return false;
    }
    return path[root->length] == '/' || path[root->length] == '\0';
}

/* The outermost root has the last word, since only its own path is trusted. */
size_t cby_alias_take_case(const cubby_policy *policy, char *path, const char *folded)
{
    const struct cby_roots *twins = &policy->folded->allowed;
    struct cby_roots_search search = cby_roots_search(twins, folded, strlen(folded));
    size_t inner = 0, outer = SIZE_MAX;

    for (const struct cby_path *twin; (twin = cby_roots_next(&search)) != NULL;) {
        const struct cby_path *root = &policy->allowed.items[twin - twins->items];
        size_t kept = outer <= root->length ? outer : 0;

        if (!starts_in_any_case(path, root))
            continue;
        memcpy(path + kept, root->text + kept, root->length - kept);
        outer = kept > 0 ? outer : root->length;
        inner = twin->length > inner ? twin->length : inner;
    }
    return inner;
}

static bool is_letter_or_digit(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9');
}

/* A file has one short name. Windows, Wine and Samba all keep a first letter or digit in it. */
static bool may_be_same(const char *a, size_t a_length, const char *b, size_t b_length)
{
    if (a_length == b_length && memcmp(a, b, a_length) == 0)
        return true;
    return cby_windows_name_looks_short(a, a_length) != cby_windows_name_looks_short(b, b_length) &&
           (*a == *b || !is_letter_or_digit(*a) || !is_letter_or_digit(*b));
}

static bool may_be_within(const char *path, const char *root)
{
    while (*root != '\0' && *path != '\0') {
        size_t length = strcspn(++path, "/"), root_length = strcspn(++root, "/");

        if (!may_be_same(path, length, root, root_length))
            return false;
        path += length;
        root += root_length;
    }
    return *root == '\0';
}

bool cby_alias_may_cover(const struct cby_rules *rules, const char *folded, const char *beneath)
{
    for (size_t i = 0; i < rules->roots.count; i++) {
        if (may_be_within(folded, rules->roots.items[i].text))
            return true;
    }
    return rules->glob_count > 0 && cby_windows_path_has_short(beneath);
}
