/* Random names. */
#ifndef CBY_OS_RANDOM_H
#define CBY_OS_RANDOM_H

#include "base/layout.h"

/* Writes prefix, CBY_RANDOM_DIGITS hex digits, and suffix. */
void cby_random_name(char name[static CBY_RANDOM_NAME_SIZE], const char *prefix,
                     const char *suffix);

/* The name of a file or directory that is not yet complete. */
static inline void cby_temporary_name(char name[static CBY_RANDOM_NAME_SIZE])
{
    cby_random_name(name, CBY_TEMPFILE_PREFIX, CBY_SUFFIX_TEMPFILE);
}

#endif
