/* Whether a directory takes different spellings of a name for the same. */
#ifndef CBY_OS_FOLDING_H
#define CBY_OS_FOLDING_H

#include "os/system.h"

#include <stdbool.h>

/* *may_fold is false only if the directory is known to compare names byte for byte. */
int cby_directory_may_fold(int dir, bool *may_fold);

#endif
