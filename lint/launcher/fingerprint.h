/* The hashes by which a finding is recognised in a later run. */
#ifndef LINT_FINGERPRINT_H
#define LINT_FINGERPRINT_H

#include "findings.h"

#include <jansson.h>

/* Hashes the check's name and the lines that the warning and its notes point at. */
#define TRACE_KEY "cubbyTrace/v1"
/* Hashes the lines above and below the warning. */
#define CONTEXT_KEY "cubbyContext/v1"

/* A new object with both keys: SARIF's partialFingerprints. */
json_t *finding_fingerprints(const struct finding *finding);

#endif
