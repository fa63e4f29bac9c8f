/* What a supervisor knows, and how it tells its starter and the log. */
#ifndef CBY_DAEMON_SUPERVISOR_STATE_H
#define CBY_DAEMON_SUPERVISOR_STATE_H

#include "daemon/group.h"
#include "daemon/handover.h"
#include "daemon/log.h"
#include "daemon/record.h"
#include "daemon/watched_socket.h"
#include "os/clock.h"

#define CBY_SHORTEST_PAUSE (CBY_MILLISECOND / 2)
#define CBY_LONGEST_PAUSE (250 * CBY_MILLISECOND)
/* No signal tells a former standby of the server's end, nor every system of an orphan's. */
#define CBY_BLIND_PAUSE (20 * CBY_MILLISECOND)
#define CBY_LINGER_TIME CBY_SECOND

struct cby_supervisor {
    char *const *arguments;
    cubby_root root;
    struct cby_lockdir lockdir;
    struct cby_watched_socket socket;
    struct cby_record record;
    struct cby_group group;
    int status_fd, control, notifier;
    struct cby_start_status report; /* the last one, which is sent when the name is free */
    bool has_reported_bound, is_lock_lost, was_signalled;
    int last_fault;

    int64_t started, linger_until;
    /* Each is CBY_NEVER until something sets it. The last two are for the present run. */
    int64_t stop_deadline, term_at, kill_at;
    int64_t queue_wait;
    char cause[sizeof(CBY_REPLACED_BY) + CUBBY_NAME_MAX];

    off_t log_size;
    int64_t log_pause;
};

static inline int64_t cby_earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline bool cby_is_stopping(const struct cby_supervisor *s)
{
    return *s->cause != '\0';
}

static inline bool cby_is_activated(const struct cby_supervisor *s)
{
    return s->socket.listener >= 0;
}

/* False if the starter has gone. ENOMEM is retried, since a live starter waits for the report. */
bool cby_send_report(int fd, struct cby_start_status report);

/* Writes *error, if there is one, to the log and frees it. A lasting fault is written once. */
void cby_log_fault(struct cby_supervisor *s, cubby_error **error);

void cby_log_errno(struct cby_supervisor *s, const char *doing);

void cby_log_end_of_run(struct cby_supervisor *s);

#endif
