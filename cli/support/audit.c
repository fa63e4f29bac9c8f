/* The audit log. Each record is one appending write, so that processes can share a file. */
#include "support/audit.h"

#include "support/exit_status.h"
#include "support/json.h"
#include "support/message.h"
#include "support/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void put_time(FILE *line)
{
    struct timespec now = {0};
    struct tm parts;
    char text[32] = "";

    if (clock_gettime(CLOCK_REALTIME, &now) == 0 && gmtime_r(&now.tv_sec, &parts) != NULL)
        (void)strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", &parts);
    (void)fprintf(line, "\"time\":\"%s.%03ldZ\"", text, now.tv_nsec / 1000000);
}

void audit_record(struct audit *audit, const char *operation, cubby_reason reason, int code,
                  const char *path, const char *message)
{
    char *text = NULL;
    size_t length = 0;

    if (audit->file == NULL)
        return;

    FILE *line = open_memstream(&text, &length);
    bool written = line != NULL;

    if (written) {
        (void)fputc('{', line);
        put_time(line);
        (void)fprintf(line, ",\"pid\":%ld,\"operation\":\"%s\",\"reason\":\"%s\",\"errno\":%d,",
                      (long)getpid(), operation, cubby_reason_name(reason), code);
        json_put_member("path", path, line);
        (void)fputc(',', line);
        json_put_member("message", message, line);
        (void)fputs("}\n", line);
        written = !ferror(line);
        written =
            fclose(line) == 0 && written && text != NULL && stream_write(audit->fd, text, length);
    }
    if (!written && audit->failure == 0)
        audit->failure = errno != 0 ? errno : EIO;
    free(text);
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
    do
        audit->fd = open(file, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC, 0600);
    while (audit->fd < 0 && errno == EINTR);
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
