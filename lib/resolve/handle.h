/* What stands behind cubby_dir, how one is made, and how an operation on one fails and ends. */
#ifndef CBY_RESOLVE_HANDLE_H
#define CBY_RESOLVE_HANDLE_H

#include "base/options.h"
#include "os/stat.h"
#include "resolve/binding.h"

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
    struct cby_binding *binding; /* NULL without a policy, and then so is place */
    char *place;                 /* its real path, as the rules spell it */
    size_t top_length;           /* how much of place is the root that it was reached from */
    atomic_uint lacks;
};

/* Record a failure at path, which is relative to dir, and evaluate to the negative errno. */
#define cby_dir_fail(error, code, reason, dir, path, ...)                                          \
    cby_fail_at(error, code, reason, (dir)->label, cby_dir_shown(dir, path), __VA_ARGS__)
#define cby_dir_fail_errno(error, dir, path, ...)                                                  \
    cby_dir_fail(error, errno, CUBBY_REASON_SYSTEM, dir, path, __VA_ARGS__)

#define cby_fail_removed(error, dir, path)                                                         \
    cby_dir_fail(error, ENOENT, CUBBY_REASON_STALE, dir, path,                                     \
                 "the directory was removed after it was opened")

/* The handle's own directory goes by its label alone. */
static inline const char *cby_dir_shown(const cubby_dir *dir, const char *path)
{
    return path[0] == '.' && path[1] == '\0' && dir->label[0] != '\0' ? "" : path;
}

/* Takes over fd and label, which is NULL if there was no memory for it. */
int cby_dir_new(int fd, char *label, const cubby_options *options, cubby_dir **dir,
                cubby_error **error);

/* Gives dir the rules. Takes over place, which is NULL if there was no memory for it. */
int cby_dir_bind(cubby_dir *dir, struct cby_binding *binding, char *place, size_t top_length,
                 cubby_error **error);

/*
 * Opens the allowed root at this real path. If that is no directory, *dir is the one that holds it
 * and follows no link, and *name, which is otherwise NULL, is the only name that may be used there.
 */
int cby_dir_open_entrance(struct cby_binding *binding, const char *real,
                          const cubby_options *options, cubby_dir **dir, const char **name,
                          cubby_error **error);

/* The options for another handle like dir. */
cubby_options cby_dir_options(const cubby_dir *dir);

/* A handle's flags for these options. */
static inline uint64_t cby_dir_flags(const cubby_options *options)
{
    bool follows = (options->flags & CUBBY_OPTION_FOLLOW_ALLOWED) != 0;

    return options->flags | (follows ? CUBBY_OPTION_FOLLOW_SYMLINKS : 0);
}

/* Every name is missing in a directory that was removed: makes such a failure tell the cause. */
void cby_dir_explain_missing(const cubby_dir *dir, cubby_error **error);

/*
 * Ends a public call as cby_api_return does, first telling the audit of a refusal. dir may be NULL.
 */
int cby_dir_return(const cubby_dir *dir, const char *operation, cubby_error *failure,
                   cubby_error **error);

#endif
