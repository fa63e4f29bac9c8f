/* --fix. */
#ifndef LINT_FIX_H
#define LINT_FIX_H

#include "analysis.h"

struct fix_outcome {
    size_t changed_files;
    size_t failed_files;
};

/* Applies the fixes of the findings that the baseline lacks, and says what it did and did not. */
struct fix_outcome fix_apply(struct analysis *analysis);

#endif
