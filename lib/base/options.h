/* What stands behind cubby_options. */
#ifndef CBY_BASE_OPTIONS_H
#define CBY_BASE_OPTIONS_H

#include "base/error.h"

/* Each is NULL until it is set. */
struct cby_server_options {
    char *version, *key, *directory, *supervisor;
    char **variables; /* ends with NULL */
};

struct cubby_options {
    struct cby_reporter reporter;
    uint64_t flags;
    bool has_scope;
    cubby_scope scope;
    char *parent;
    uint64_t limits[CUBBY_LIMIT_DEPTH + 1];
    bool has_owner;
    uint32_t uid, gid;
    cubby_audit_fn *audit;
    void *audit_context;
    cubby_progress_fn *progress;
    void *progress_context;
    struct cby_server_options server;
};

/* options, or the defaults when that is NULL. */
const cubby_options *cby_options_or_defaults(const cubby_options *options);

#endif
