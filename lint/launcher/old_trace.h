/* Recognising a finding in a baseline of release 0.1. */
#ifndef LINT_OLD_TRACE_H
#define LINT_OLD_TRACE_H

#include "findings.h"

struct old_note {
    const struct source *source; /* as it is now; NULL if it is gone */
    long line;                   /* as it was then */
};

struct old_trace {
    const char *fingerprint;
    long line; /* of the warning */
    struct old_note *notes;
    size_t note_count;
};

/*
 * Whether 0.1 would give this fingerprint to a warning at one use of the finding. One group of
 * notes may have moved by up to `distance` lines more or less than the warning. Each try is
 * subtracted from `budget`, and none is made once that is 0.
 */
bool old_trace_matches(const struct old_trace *trace, const struct finding *finding, size_t use,
                       long distance, size_t *budget);

#endif
