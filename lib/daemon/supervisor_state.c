/* Writes a supervisor's reports and its lines in the log. */
#include "daemon/supervisor_state.h"

#include "os/fd.h"

#include <string.h>

bool cby_send_report(int fd, struct cby_start_status report)
{
    return cby_write_retrying(fd, &report, sizeof(report)) == 0;
}

void cby_log_fault(struct cby_supervisor *s, cubby_error **error)
{
    if (*error != NULL && (*error)->code != s->last_fault) {
        s->last_fault = (*error)->code;
        if (cby_write_all(CBY_FD_ERRORS, (*error)->message, strlen((*error)->message)) == 0)
            (void)cby_write_all(CBY_FD_ERRORS, "\n", 1);
    }
    cubby_error_free(error);
}

void cby_log_errno(struct cby_supervisor *s, const char *doing)
{
    cubby_error *error = NULL;

    (void)cby_root_fail_errno(&s->root, s->socket.entry, doing, &error);
    cby_log_fault(s, &error);
}

void cby_log_end_of_run(struct cby_supervisor *s)
{
    if (cby_log_trim(CBY_FD_LOG_EDITOR) < 0)
        cby_log_errno(s, "cut the log");
    if (cby_log_add_ending(CBY_FD_ERRORS, CBY_FD_LOG_EDITOR, &s->record, s->group.status,
                           s->cause) < 0)
        cby_log_errno(s, "record the server's end");
}
