/*
 * The one test of whether a rule covers a path, which tests/proofs mirrors. Decisions, directory
 * handles and the command all use it, so it is all in this header.
 *
 * Paths are normalised: "/a/b" and "/", or, relative to that same top, "a/b" and ".".
 */
#ifndef CBY_POLICY_MATCH_H
#define CBY_POLICY_MATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* How many bytes stand before the first name: a leading slash, or all of ".". */
static inline size_t cby_path_lead(const char *path, size_t length)
{
    return *path == '/' || (length == 1 && *path == '.') ? 1 : 0;
}

/* Whether path is root or lies beneath it, by whole segments. */
static inline bool cby_path_within(const char *path, size_t length, const char *root,
                                   size_t root_length)
{
    size_t lead = cby_path_lead(path, length), root_lead = cby_path_lead(root, root_length);

    path += lead, length -= lead;
    root += root_lead, root_length -= root_lead;
    if (root_length == 0)
        return true;
    if (length < root_length || (length > root_length && path[root_length] != '/'))
        return false;
    return memcmp(path, root, root_length) == 0;
}

#endif
