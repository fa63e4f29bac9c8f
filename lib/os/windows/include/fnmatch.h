/* As much of fnmatch(3) as the table of a root's entries needs: *, ? and a set or one range. */
#ifndef CBY_OS_WINDOWS_FNMATCH_H
#define CBY_OS_WINDOWS_FNMATCH_H

#include <stdbool.h>
#include <string.h>

#define FNM_PATHNAME 1
#define FNM_NOMATCH 1

static inline bool cby_is_in_set(const char *set, char character)
{
    bool is_negated = *set == '!', is_listed = false;

    for (set += is_negated; *set != ']'; set += set[1] == '-' ? 3 : 1)
        is_listed |= character >= *set && character <= (set[1] == '-' ? set[2] : *set);
    return is_listed != is_negated;
}

static inline int fnmatch(const char *pattern, const char *name, int flags)
{
    bool is_wild = *name != '\0' && (*name != '/' || (flags & FNM_PATHNAME) == 0);

    if (*pattern == '*')
        return fnmatch(pattern + 1, name, flags) != 0 &&
               (!is_wild || fnmatch(pattern, name + 1, flags) != 0);
    if (*pattern == '[')
        return !is_wild || !cby_is_in_set(pattern + 1, *name) ||
               fnmatch(strchr(pattern, ']') + 1, name + 1, flags) != 0;
    if (*pattern == '?' ? !is_wild : *pattern != *name)
        return FNM_NOMATCH;
    return *pattern == '\0' ? 0 : fnmatch(pattern + 1, name + 1, flags);
}

#endif
