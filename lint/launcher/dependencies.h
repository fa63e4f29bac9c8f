/* The state of the files on which a unit's summary depends. */
#ifndef LINT_DEPENDENCIES_H
#define LINT_DEPENDENCIES_H

#include "digest.h"
#include "inputs.h"
#include "string_list.h"
#include "table.h"

/* What is remembered from one unit to the next. Set `inputs`, and zero the rest. */
struct dependencies {
    struct inputs *inputs;
    struct table files;
    struct strings directories; /* the search path to which `lookups` applies */
    struct table lookups;
};

/*
 * Digests the files that a unit read, and what each header name in them leads to on its search
 * path. Returns false if one of them cannot be read, or may have changed during the run.
 */
bool dependencies_digest(struct dependencies *dependencies, const struct strings *files,
                         const struct strings *search_path, char digest[DIGEST_SIZE]);
void dependencies_free(struct dependencies *dependencies);

#endif
