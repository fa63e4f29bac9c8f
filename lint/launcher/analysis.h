/* The state that the phases of one analysis share. */
#ifndef LINT_ANALYSIS_H
#define LINT_ANALYSIS_H

#include "cache.h"
#include "findings.h"
#include "inputs.h"
#include "options.h"
#include "table.h"
#include "toolchain.h"
#include "units.h"

struct analysis {
    const struct options *options;
    const struct toolchain *toolchain;
    struct cache *cache;
    struct units units;
    struct inputs inputs;
    struct table sources; /* those that diagnostics point into */
    struct findings findings;
    struct strings refused; /* flags that clang would not take, for any unit */
};

#endif
