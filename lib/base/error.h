/*
 * Setting and returning errors.
 *
 * Internal functions return 0 or a negative errno and describe a failure in *error, which is never
 * a NULL pointer and starts out holding NULL. The first failure stays, so clean-up cannot hide its
 * cause. A public function ends with cby_api_return.
 */
#ifndef CBY_BASE_ERROR_H
#define CBY_BASE_ERROR_H

#include <cubby.h>
#include <errno.h>

#define CBY_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct cubby_error {
    int code;
    cubby_reason reason;
    int exit_status;
    const char *path;
    const char *message;
    const char *detail; /* the end of message: what the caller of cby_fail wrote */
};

/*
 * Where warnings go, and errors that the caller gave no pointer for. All zero, or a NULL pointer to
 * it, is standard error.
 */
struct cby_reporter {
    cubby_reporter_fn *report;
    void *context;
    bool strict;
};

/* Records "cubby: PATH: strerror (NAME): DETAIL", escaping all of it. path may be NULL. */
void cby_error_set(cubby_error **error, int code, cubby_reason reason, const char *path,
                   const char *format, ...) CBY_PRINTF(5);

/* The same, for the entry `name` of the directory at `parent`. */
void cby_error_set_at(cubby_error **error, int code, cubby_reason reason, const char *parent,
                      const char *name, const char *format, ...) CBY_PRINTF(6);

/* Lets a failure be recorded and returned in one expression. */
static inline int cby_error_result(cubby_error *const *error)
{
    int code = (*error)->code;

    return code > 0 ? -code : -1;
}

/* Record a failure, and evaluate to the negative errno of *error. */
#define cby_fail(error, ...) (cby_error_set(error, __VA_ARGS__), cby_error_result(error))
#define cby_fail_at(error, ...) (cby_error_set_at(error, __VA_ARGS__), cby_error_result(error))
#define cby_fail_invalid(error, ...)                                                               \
    cby_fail(error, EINVAL, CUBBY_REASON_INVALID, NULL, __VA_ARGS__)
#define cby_fail_memory(error) cby_fail(error, ENOMEM, CUBBY_REASON_SYSTEM, NULL, "out of memory")

/* -EINVAL naming the argument when pointer is NULL. */
#define cby_require(error, pointer)                                                                \
    ((pointer) != NULL ? 0 : cby_fail_invalid(error, "the argument '%s' is NULL", #pointer))

/* -EINVAL when flags has a bit outside known. */
int cby_check_flags(uint64_t flags, uint64_t known, cubby_error **error);

/* -EINVAL unless mode holds only permission, set-id and sticky bits. */
int cby_check_mode(uint32_t mode, cubby_error **error);

/* Reports a warning and returns 0, or, when the reporter is strict, fails with EACCES. */
int cby_warn(const struct cby_reporter *reporter, cubby_error **error, cubby_reason reason,
             const char *path, const char *format, ...) CBY_PRINTF(5);

/* Hands an existing error to the reporter, whether or not it is strict. */
void cby_report(const struct cby_reporter *reporter, cubby_severity severity,
                const cubby_error *error);

/*
 * Ends a public call: passes failure, which is NULL on success, to the caller or else the reporter.
 * Returns 0 or the negative errno, and sets errno.
 */
int cby_api_return(const struct cby_reporter *reporter, cubby_error *failure, cubby_error **error);

/* Frees *error if it is a plain system error with this errno, and says whether it did. */
bool cby_error_ignore(cubby_error **error, int code);

/* Sets what cubby_error_exit_status returns. */
void cby_error_set_exit_status(cubby_error *error, int status);

/* Whether the error is the refusal of a path or its content, as opposed to a fault. */
bool cby_error_is_refusal(const cubby_error *error);

#endif
