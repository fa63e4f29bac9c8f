/* The hashes by which a finding is recognised in a later run. */
#ifndef LINT_FINGERPRINT_H
#define LINT_FINGERPRINT_H

#include "digest.h"
#include "findings.h"

/* Hashes the check's name and the line of one use. Baselines of release 0.1 lack it. */
#define LINE_KEY "cubbyLine/v1"
/* Hashes the check's name and the lines that the warning and its notes point at. */
#define TRACE_KEY "cubbyTrace/v1"
/* Hashes the lines above and below the warning. */
#define CONTEXT_KEY "cubbyContext/v1"

enum {
    FINGERPRINT_SIZE = 33
};

/* These fill in `digits` and return it. */
char *fingerprint_line(const char *check, const struct location *location,
                       char digits[FINGERPRINT_SIZE]);
char *fingerprint_trace(const struct finding *finding, char digits[FINGERPRINT_SIZE]);
char *fingerprint_context(const struct location *location, char digits[FINGERPRINT_SIZE]);

/* The steps of a trace, for one whose notes are not those of a present finding. */
void fingerprint_start(SHA2_CTX *hash, const char *check, const struct location *warning);
void fingerprint_add(SHA2_CTX *hash, struct span line);
char *fingerprint_end(SHA2_CTX *hash, char digits[FINGERPRINT_SIZE]);

#endif
