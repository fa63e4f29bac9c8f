/* What stands behind cubby_dir, and how an operation on one fails and ends. */
#ifndef CBY_RESOLVE_HANDLE_H
#define CBY_RESOLVE_HANDLE_H

#include "base/options.h"
#include "os/stat.h"
#include "policy/roots.h"

#include <stdatomic.h>

/* What a handle has found its system to lack. Only that is kept: seccomp can always take more. */
#define CBY_LACKS_OPENAT2 0x1U
#define CBY_LACKS_REGULAR 0x2U

struct cubby_dir {
    int fd;
    char *label; /* its path in messages; "" when unknown */
    struct cby_stat status;
    uint64_t flags; /* CUBBY_OPTION_* */
    struct cby_reporter reporter;
    cubby_audit_fn *audit;
    void *audit_context;
    struct cby_roots denied; /* written as if this directory were "/" */
    atomic_uint lacks;
};

/* Record a failure at path, which is relative to dir, and evaluate to the negative errno. */
#define cby_dir_fail(error, code, reason, dir, path, ...)                                          \
    cby_fail_at(error, code, reason, (dir)->label, cby_dir_shown(dir, path), __VA_ARGS__)
#define cby_dir_fail_errno(error, dir, path, ...)                                                  \
    cby_dir_fail(error, errno, CUBBY_REASON_SYSTEM, dir, path, __VA_ARGS__)

/* The handle's own directory goes by its label alone. */
static inline const char *cby_dir_shown(const cubby_dir *dir, const char *path)
{
    return path[0] == '.' && path[1] == '\0' && dir->label[0] != '\0' ? "" : path;
}

/*
 * Ends a public call as cby_api_return does, first telling the audit of a refusal. dir may be NULL.
 */
int cby_dir_return(const cubby_dir *dir, const char *operation, cubby_error *failure,
                   cubby_error **error);

#endif
