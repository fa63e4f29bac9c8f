/*
 * The one lexical normaliser, for the policy and for confined access. It drops empty and "."
 * segments and lets ".." cancel the name before it, in linear time and without allocating.
 * Inputs need no terminator and must not overlap the buffer; results have a terminator.
 */
#ifndef CBY_POLICY_NORMALIZE_H
#define CBY_POLICY_NORMALIZE_H

#include <stdbool.h>
#include <stddef.h>

/* The first that applies, in this order. */
enum cby_path_fault {
    CBY_PATH_OK = 0,
    CBY_PATH_EMPTY,
    CBY_PATH_NUL,
    CBY_PATH_ABSOLUTE, /* from cby_normalize_relative only */
    CBY_PATH_ESCAPES,  /* a ".." leaves the start, even if the path comes back in */
};

/* Set only with CBY_PATH_OK. */
struct cby_normal {
    size_t length;
    bool must_be_directory; /* the input ended in a slash, "." or ".." */
};

/* Writes "a/b", or "." for the start itself. buffer holds length + 1 bytes. */
enum cby_path_fault cby_normalize_relative(const char *input, size_t length, char *buffer,
                                           struct cby_normal *normal);

#define CBY_NORMAL_SIZE(base_length, length) ((base_length) + (length) + 2)

/*
 * Writes "/a/b" or "/". A relative input is walked from base, which is canonical, and may not leave
 * it. An absolute one starts at "/", where ".." stays put. buffer holds CBY_NORMAL_SIZE bytes.
 */
enum cby_path_fault cby_normalize(const char *base, size_t base_length, const char *input,
                                  size_t length, char *buffer, struct cby_normal *normal);

#endif
