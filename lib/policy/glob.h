/*
 * Patterns in gitignore's syntax, without negation: glob_parse.c reads them and glob.c matches.
 * Paths are "a/b", relative to an allowed root, and are not empty.
 */
#ifndef CBY_POLICY_GLOB_H
#define CBY_POLICY_GLOB_H

#include "base/error.h"

/* cby_glob_progress has a bit for each name of a pattern. */
#define CBY_GLOB_MAX_NAMES 64

enum cby_glob_kind {
    CBY_GLOB_BYTE,      /* one byte of the set */
    CBY_GLOB_CHARACTER, /* the same, in a folded pattern, for a set with bytes beyond ASCII */
    CBY_GLOB_STAR,      /* any bytes of one name */
    CBY_GLOB_END,       /* the end of a name */
    CBY_GLOB_NAMES,     /* any number of names; it never comes last */
};

struct cby_glob_step {
    uint8_t kind;
    uint8_t set[32];
};

struct cby_glob {
    char *text; /* as it was given */
    struct cby_glob_step *steps;
    size_t count, capacity;
    bool directories_only;
};

/*
 * Refuses a pattern that git would take as a comment, as a negation or as matching nothing. With
 * folded, the result matches the cby_fold of each path that the pattern matches.
 */
int cby_glob_parse(const char *text, bool folded, struct cby_glob *glob, cubby_error **error);
void cby_glob_free(struct cby_glob *glob);

/* In order of strength. */
enum cby_cover {
    CBY_COVER_NONE,
    CBY_COVER_DIRECTORY, /* only if the path is a directory */
    CBY_COVER_ALL,
};

/* Whether the pattern matches path or a directory on the way to it. */
enum cby_cover cby_glob_cover(const struct cby_glob *glob, const char *path, size_t length);

/* Bit n is set if path matches the pattern's first n + 1 names, so that the rest apply beneath. */
uint64_t cby_glob_progress(const struct cby_glob *glob, const char *path, size_t length);

#endif
