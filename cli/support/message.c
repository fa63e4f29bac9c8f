/* Messages on standard error, and the exit status that each failure stands for. */
#include "support/message.h"

#include "os/system.h"
#include "support/exit_status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static int status_of_errno(int code)
{
    return code == EACCES ? EXIT_ACCESS : code == ENOENT ? EXIT_MISSING : EXIT_SYSTEM;
}

static int status_of(const cubby_error *error)
{
    switch (cubby_error_reason(error)) {
    case CUBBY_REASON_INVALID:
        return EXIT_USAGE;
    case CUBBY_REASON_BUSY:
        return EXIT_BUSY;
    case CUBBY_REASON_SERVER:
        return cubby_error_exit_status(error) > 0 ? cubby_error_exit_status(error) : EXIT_SYSTEM;
    case CUBBY_REASON_ESCAPE:
    case CUBBY_REASON_SYMLINK:
    case CUBBY_REASON_MOUNT:
    case CUBBY_REASON_SPECIAL:
    case CUBBY_REASON_HARDLINK:
    case CUBBY_REASON_UNPORTABLE:
    case CUBBY_REASON_DENIED:
    case CUBBY_REASON_DIGEST:
    case CUBBY_REASON_LIMIT:
        return EXIT_REFUSED;
    default:
        return status_of_errno(cubby_error_errno(error));
    }
}

int cli_fail(cubby_error **error)
{
    int status = status_of(*error);

    (void)fprintf(stderr, "%s\n", cubby_error_message(*error));
    cubby_error_free(error);
    return status;
}

void cli_report(void *context, cubby_severity severity, const cubby_error *error)
{
    const struct cli *cli = context;

    if (severity == CUBBY_SEVERITY_ERROR || !cli->quiet)
        (void)fprintf(stderr, "%s\n", cubby_error_message(error));
}

const char *cli_path(const char *path, char room[static PATH_MAX])
{
    if (!CBY_WINDOWS || snprintf(room, PATH_MAX, "%s", path) >= PATH_MAX)
        return path;
    for (char *at = room; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return room;
}

void cli_put_escaped(const char *text, FILE *stream)
{
    char small[1024];
    size_t size = cubby_escape(small, sizeof(small), text) + 1;
    char *large = size > sizeof(small) ? malloc(size) : NULL;

    if (large != NULL)
        (void)cubby_escape(large, size, text);
    (void)fputs(large != NULL ? large : small, stream);
    if (large == NULL && size > sizeof(small))
        (void)fputs("[cut: out of memory]", stream);
    free(large);
}

/*
 * Prints with one write, so that lines from several processes do not mix. A very long message is
 * truncated.
 */
__attribute__((format(printf, 3, 0))) static void
print_message(const char *prefix, const char *suffix, const char *format, va_list arguments)
{
    char text[8192], escaped[sizeof(text)];
    bool complete = vsnprintf(text, sizeof(text), format, arguments) < (int)sizeof(text);

    complete = cubby_escape(escaped, sizeof(escaped), text) < sizeof(escaped) && complete;
    (void)fprintf(stderr, "cubby: %s%s%s%s\n", prefix, escaped, complete ? "" : "...", suffix);
}

void cli_message(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_message("", "", format, arguments);
    va_end(arguments);
}

void cli_warn(const struct cli *cli, const char *format, ...)
{
    va_list arguments;

    if (cli->quiet)
        return;
    va_start(arguments, format);
    print_message("warning: ", "", format, arguments);
    va_end(arguments);
}

int cli_fail_errno(const char *format, ...)
{
    int code = errno;
    va_list arguments;
    char suffix[128];

    (void)snprintf(suffix, sizeof(suffix), ": %s", strerror(code));
    va_start(arguments, format);
    print_message("", suffix, format, arguments);
    va_end(arguments);
    return status_of_errno(code);
}

int cli_fail_usage(const struct cli *cli, const char *format, ...)
{
    va_list arguments;
    char suffix[64];

    (void)snprintf(suffix, sizeof(suffix), " (see 'cubby %s%s--help')",
                   cli->command != NULL ? cli->command->name : "", cli->command != NULL ? " " : "");
    va_start(arguments, format);
    print_message("", suffix, format, arguments);
    va_end(arguments);
    return EXIT_USAGE;
}
