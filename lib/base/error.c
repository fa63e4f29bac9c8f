/* Errors and warnings: their sentences, and where they are sent. */
#include "base/error.h"

#include "base/errno_name.h"
#include "base/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Stands in when there is no memory to describe a failure. */
static const cubby_error no_memory = {
    .code = ENOMEM,
    .reason = CUBBY_REASON_SYSTEM,
    .exit_status = -1,
    .path = "",
    .message = "cubby: Cannot allocate memory (ENOMEM): out of memory",
    .detail = "out of memory",
};

/* Packs the error and its strings into one allocation. lead and cause are our own text. */
static cubby_error *assemble(int code, cubby_reason reason, const char *lead, const char *path,
                             const char *cause, const char *detail)
{
    size_t path_size = strlen(path) + 1;
    size_t size = strlen(lead) + cubby_escape(NULL, 0, path) + strlen(": ") + strlen(cause) +
                  cubby_escape(NULL, 0, detail) + 1;
    cubby_error *error = malloc(sizeof(*error) + path_size + size);

    if (error == NULL)
        return (cubby_error *)&no_memory;

    char *path_copy = memcpy(error + 1, path, path_size);
    char *message = path_copy + path_size;
    char *end = message + size;
    char *at = stpcpy(message, lead);

    cby_path_for_message(path_copy);
    at += cubby_escape(at, (size_t)(end - at), path_copy);
    if (CBY_WINDOWS)
        cby_path_export(memcpy(path_copy, path, path_size));
    at = stpcpy(stpcpy(at, *path != '\0' ? ": " : ""), cause);
    (void)cubby_escape(at, (size_t)(end - at), detail);
    *error = (cubby_error){code, reason, -1, path_copy, message, at};
    return error;
}

__attribute__((format(printf, 5, 0))) static cubby_error *
describe(cubby_severity severity, int code, cubby_reason reason, const char *path,
         const char *format, va_list arguments)
{
    char cause[160] = "";
    char *detail;

    if (vasprintf(&detail, format, arguments) < 0)
        return (cubby_error *)&no_memory;
    if (severity == CUBBY_SEVERITY_ERROR)
        cby_errno_describe(cause, sizeof(cause), code);

    const char *lead = severity == CUBBY_SEVERITY_ERROR ? "cubby: " : "cubby: warning: ";
    cubby_error *error = assemble(code, reason, lead, path != NULL ? path : "", cause, detail);

    free(detail);
    return error;
}

/* Only contention may look like contention: a system call's own EAGAIN or ETIMEDOUT is a fault. */
static int reportable_code(int code, cubby_reason reason)
{
    static const int answers[] = {EAGAIN, EWOULDBLOCK, ETIMEDOUT, EINPROGRESS};
    bool looks_like_an_answer = false;

    for (size_t i = 0; i < sizeof(answers) / sizeof(*answers); i++)
        looks_like_an_answer |= code == answers[i];

    return code <= 0 || (looks_like_an_answer && reason != CUBBY_REASON_BUSY) ? EIO : code;
}

void cby_error_set(cubby_error **error, int code, cubby_reason reason, const char *path,
                   const char *format, ...)
{
    va_list arguments;

    if (*error != NULL)
        return;
    va_start(arguments, format);
    *error = describe(CUBBY_SEVERITY_ERROR, reportable_code(code, reason), reason, path, format,
                      arguments);
    va_end(arguments);
}

void cby_error_set_at(cubby_error **error, int code, cubby_reason reason, const char *parent,
                      const char *name, const char *format, ...)
{
    size_t length = strlen(parent);
    const char *slash = length == 0 || parent[length - 1] == '/' || *name == '\0' ? "" : "/";
    va_list arguments;
    char *path;

    if (*error != NULL)
        return;
    if (asprintf(&path, "%s%s%s", parent, slash, name) < 0) {
        *error = (cubby_error *)&no_memory;
        return;
    }
    va_start(arguments, format);
    *error = describe(CUBBY_SEVERITY_ERROR, reportable_code(code, reason), reason, path, format,
                      arguments);
    va_end(arguments);
    free(path);
}

int cby_check_flags(uint64_t flags, uint64_t known, cubby_error **error)
{
    if ((flags & ~known) == 0)
        return 0;
    return cby_fail_invalid(error, "unknown flags 0x%llx", (unsigned long long)(flags & ~known));
}

int cby_check_mode(uint32_t mode, cubby_error **error)
{
    return mode <= 07777 ? 0 : cby_fail_invalid(error, "the mode %#o is above 07777", mode);
}

void cby_report(const struct cby_reporter *reporter, cubby_severity severity,
                const cubby_error *error)
{
    if (reporter != NULL && reporter->report != NULL)
        reporter->report(reporter->context, severity, error);
    else
        (void)fprintf(stderr, "%s\n", error->message);
}

int cby_warn(const struct cby_reporter *reporter, cubby_error **error, cubby_reason reason,
             const char *path, const char *format, ...)
{
    bool strict = reporter != NULL && reporter->strict;
    va_list arguments;

    va_start(arguments, format);
    cubby_error *warning = describe(strict ? CUBBY_SEVERITY_ERROR : CUBBY_SEVERITY_WARNING, EACCES,
                                    reason, path, format, arguments);
    va_end(arguments);

    /* With no memory for the warning's text, the call fails instead, so that nothing is lost. */
    if (!strict && warning != &no_memory) {
        cby_report(reporter, CUBBY_SEVERITY_WARNING, warning);
        cubby_error_free(&warning);
        return 0;
    }
    if (*error == NULL)
        *error = warning;
    else
        cubby_error_free(&warning);
    return cby_error_result(error);
}

int cby_api_return(const struct cby_reporter *reporter, cubby_error *failure, cubby_error **error)
{
    if (failure == NULL)
        return 0;

    int result = cby_error_result(&failure);

    if (error != NULL) {
        *error = failure;
    } else {
        if (failure->reason != CUBBY_REASON_BUSY)
            cby_report(reporter, CUBBY_SEVERITY_ERROR, failure);
        cubby_error_free(&failure);
    }
    errno = -result;
    return result;
}

bool cby_error_ignore(cubby_error **error, int code)
{
    if (*error == NULL || (*error)->code != code || (*error)->reason != CUBBY_REASON_SYSTEM)
        return false;
    cubby_error_free(error);
    return true;
}

void cby_error_set_exit_status(cubby_error *error, int status)
{
    if (error != &no_memory)
        error->exit_status = status;
}

bool cby_error_is_refusal(const cubby_error *error)
{
    return error->reason >= CUBBY_REASON_ESCAPE && error->reason <= CUBBY_REASON_LIMIT;
}

int cubby_error_errno(const cubby_error *error)
{
    return error != NULL ? error->code : 0;
}

cubby_reason cubby_error_reason(const cubby_error *error)
{
    return error != NULL ? error->reason : CUBBY_REASON_SYSTEM;
}

const char *cubby_error_path(const cubby_error *error)
{
    return error != NULL ? error->path : "";
}

const char *cubby_error_message(const cubby_error *error)
{
    return error != NULL ? error->message : "";
}

int cubby_error_exit_status(const cubby_error *error)
{
    return error != NULL ? error->exit_status : -1;
}

void cubby_error_free(cubby_error **error)
{
    if (error == NULL)
        return;

    int saved = errno;

    if (*error != &no_memory)
        free(*error);
    *error = NULL;
    errno = saved;
}

const char *cubby_reason_name(cubby_reason reason)
{
    static const char *const names[] = {
        [CUBBY_REASON_SYSTEM] = "system",     [CUBBY_REASON_INVALID] = "invalid",
        [CUBBY_REASON_BUSY] = "busy",         [CUBBY_REASON_SQUATTED] = "squatted",
        [CUBBY_REASON_UNSAFE] = "unsafe",     [CUBBY_REASON_SPLIT] = "split",
        [CUBBY_REASON_STALE] = "stale",       [CUBBY_REASON_NESTED] = "nested",
        [CUBBY_REASON_PEER] = "peer",         [CUBBY_REASON_SERVER] = "server",
        [CUBBY_REASON_ESCAPE] = "escape",     [CUBBY_REASON_SYMLINK] = "symlink",
        [CUBBY_REASON_MOUNT] = "mount",       [CUBBY_REASON_SPECIAL] = "special",
        [CUBBY_REASON_HARDLINK] = "hardlink", [CUBBY_REASON_UNPORTABLE] = "unportable",
        [CUBBY_REASON_DENIED] = "denied",     [CUBBY_REASON_DIGEST] = "digest",
        [CUBBY_REASON_LIMIT] = "limit",       [CUBBY_REASON_INEFFECTIVE] = "ineffective",
    };

    return (size_t)reason < sizeof(names) / sizeof(*names) ? names[reason] : "unknown";
}
