/* Warnings that name an entry as its errors would. */
#include "fs/warn.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int cby_entry_warn_to(const struct cby_reporter *reporter, cubby_error **error,
                      const struct cby_entry *entry, const char *format, ...)
{
    cubby_error *named = NULL;
    va_list arguments;
    char *detail;

    va_start(arguments, format);
    int length = vasprintf(&detail, format, arguments);
    va_end(arguments);
    if (length < 0)
        return cby_fail_memory(error);

    int result = cby_entry_fail(&named, EACCES, CUBBY_REASON_SYSTEM, entry, "%s", detail) == -ENOMEM
                     ? cby_fail_memory(error)
                     : cby_warn(reporter, error, named->reason, named->path, "%s", detail);

    cubby_error_free(&named);
    free(detail);
    return result;
}

int cby_warn_skipped(const struct cby_reporter *reporter, cubby_error **error)
{
    cubby_error *cause = *error;

    *error = NULL;

    int result =
        cby_warn(reporter, error, cause->reason, cause->path, "skipped: %s%s",
                 cause->reason == CUBBY_REASON_SYSTEM ? "permission denied: " : "", cause->detail);

    cubby_error_free(&cause);
    return result;
}
