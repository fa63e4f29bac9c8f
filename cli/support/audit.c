/* The audit log. Each record is one appending write, so that processes can share a file. */
#include "support/audit.h"

#include "support/exit_status.h"
#include "support/fs_system.h"
#include "support/json.h"
#include "support/message.h"
#include "support/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* All of a record but its path and its message takes less. */
#define FIXED_SIZE 512

static char *put_time(char *at)
{
    struct timespec now = {0};
    const struct tm *parts = timespec_get(&now, TIME_UTC) != 0 ? gmtime(&now.tv_sec) : NULL;

    at = stpcpy(at, "\"time\":\"");
    at += parts != NULL ? strftime(at, 32, "%Y-%m-%dT%H:%M:%S", parts) : 0;
    return at + snprintf(at, 8, ".%03dZ\"", (int)(now.tv_nsec / 1000000));
}

/* Writes a comma, and what json_put_member would. */
static char *put_member(char *at, const char *key, const char *text)
{
    const char *rest = text, *end = text + strlen(text);

    at = stpcpy(stpcpy(stpcpy(at, ",\""), key), "\":\"");
    at += json_escape(at, (size_t)(end - text) * JSON_CHARACTER_MAX, &rest, end);
    if (json_is_utf8(text, (size_t)(end - text)))
        return stpcpy(at, "\"");
    at = stpcpy(stpcpy(stpcpy(at, "\",\""), key), "_hex\":\"");
    for (; text < end; at += 2)
        json_hex(at, (unsigned char)*text++);
    return stpcpy(at, "\"");
}

void audit_record(struct audit *audit, const char *operation, cubby_reason reason, int code,
                  const char *path, const char *message)
{
    if (audit->file == NULL)
        return;

    char *line = malloc(FIXED_SIZE + (strlen(path) + strlen(message)) * JSON_CHARACTER_MAX);
    bool written = line != NULL;

    if (written) {
        char *at = put_time(stpcpy(line, "{"));

        at += snprintf(at, FIXED_SIZE / 2,
                       ",\"pid\":%ld,\"operation\":\"%s\",\"reason\":\"%s\",\"errno\":%d",
                       (long)getpid(), operation, cubby_reason_name(reason), code);
        at = stpcpy(put_member(put_member(at, "path", path), "message", message), "}\n");
        written = stream_write(audit->fd, line, (size_t)(at - line));
    }
    if (!written && audit->failure == 0)
        audit->failure = errno != 0 ? errno : EIO;
    free(line);
}

static void on_refusal(void *context, const char *operation, const cubby_error *refusal)
{
    audit_record(context, operation, cubby_error_reason(refusal), cubby_error_errno(refusal),
                 cubby_error_path(refusal), cubby_error_message(refusal));
}

int audit_open(struct audit *audit, const char *file, cubby_options *options)
{
    *audit = (struct audit){.fd = -1};
    if (file == NULL)
        return 0;
    audit->fd = fs_open_log(file);
    if (audit->fd < 0)
        return cli_fail_errno("%s: cannot open the audit log", file);
    audit->file = file;
    cubby_options_set_audit(options, on_refusal, audit);
    return 0;
}

int audit_close(struct audit *audit, int status)
{
    if (audit->file == NULL)
        return status;
    if (close(audit->fd) < 0 && errno != EINTR && audit->failure == 0)
        audit->failure = errno;
    if (audit->failure == 0)
        return status;
    cli_message("%s: cannot write the audit log: %s", audit->file, strerror(audit->failure));
    return EXIT_SYSTEM;
}
