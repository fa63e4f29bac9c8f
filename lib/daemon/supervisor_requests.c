/* Reads requests and signals. What supervisor.c says of a forked copy holds here too. */
#include "daemon/supervisor_requests.h"

#include "daemon/control.h"
#include "os/events.h"

#include <signal.h>
#include <stdio.h>

/* From TERM to KILL, for a server whose root is gone. */
#define REMOVED_GRACE_MS 1000
/* A plain stop gives an activated server no longer than this to take its queue. */
#define LONGEST_QUEUE_WAIT CBY_SECOND

void cby_begin_stop(struct cby_supervisor *s, int64_t grace_ms, const char *cause,
                    const char *version)
{
    cubby_error *error = NULL;
    int64_t now = cby_now();

    s->stop_deadline = cby_earlier(s->stop_deadline, cby_deadline_after(grace_ms));
    s->kill_at = cby_earlier(s->kill_at, s->stop_deadline);
    if (cby_is_stopping(s))
        return;
    (void)snprintf(s->cause, sizeof(s->cause), "%s%s", cause, version);
    s->queue_wait = (s->stop_deadline - now) / 2;
    if (*version == '\0')
        s->queue_wait = cby_earlier(s->queue_wait, LONGEST_QUEUE_WAIT);
    s->term_at = now + s->queue_wait;
    if (cby_is_activated(s) && !s->is_lock_lost)
        (void)cby_watched_remove(&s->socket, &error);
    cby_log_fault(s, &error);
}

void cby_read_requests(struct cby_supervisor *s)
{
    struct cby_request request;
    cubby_error *error = NULL;
    int result;

    while ((result = cby_control_receive(s->control, &request)) > 0) {
        if (request.kind == CBY_REQUEST_STOP && request.token == s->record.token) {
            cby_begin_stop(s, request.grace_ms,
                           *request.version != '\0' ? CBY_REPLACED_BY : "stopped", request.version);
        } else if (request.kind == CBY_REQUEST_LINGER) {
            s->linger_until = cby_now() + CBY_LINGER_TIME;
        } else if (request.kind == CBY_REQUEST_CLOSING && !cby_is_activated(s)) {
            s->socket.was_bound = true;
            (void)cby_watched_unmark(&s->socket, &error);
        }
    }
    if (result < 0)
        cby_log_errno(s, "read a request");
    cby_log_fault(s, &error);
}

/* Those that ask for an end go to the whole group, and the others to the server alone. */
static const int ending_signals[] = {SIGTERM, SIGINT, SIGQUIT};
static const int other_signals[] = {SIGHUP, SIGUSR1, SIGUSR2};
#define SIGNALS_IN_EACH 3

void cby_catch_signals(void)
{
    cby_signals_reset();
    cby_signal_catch(SIGCHLD);
    cby_signal_catch(SIGIO);
    for (int i = 0; i < SIGNALS_IN_EACH; i++) {
        cby_signal_catch(ending_signals[i]);
        cby_signal_catch(other_signals[i]);
    }
}

static void forward_signals(struct cby_supervisor *s)
{
    for (int i = 0; i < SIGNALS_IN_EACH; i++) {
        if (cby_signal_take(ending_signals[i])) {
            s->was_signalled = true;
            cby_group_signal(&s->group, ending_signals[i]);
        }
        if (!cby_signal_take(other_signals[i]))
            continue;
        if (s->group.is_inherited)
            cby_group_signal(&s->group, other_signals[i]);
        else if (s->group.server != 0)
            (void)kill(s->group.server, other_signals[i]);
    }
}

void cby_check_lock(struct cby_supervisor *s)
{
    cubby_error *error = NULL;

    if (!s->is_lock_lost && cby_lockdir_check(&s->lockdir, &error) == -ESTALE) {
        s->is_lock_lost = true;
        cby_begin_stop(s, REMOVED_GRACE_MS, "stopped since its root or lock was removed", "");
    }
    cby_log_fault(s, &error);
}

void cby_pause_for(struct cby_supervisor *s, int fd, int64_t delay)
{
    if (cby_await(s->control, fd, delay > 0 ? delay : 0) < 0) {
        cby_log_errno(s, "wait");
        (void)cby_sleep(-1, CBY_BLIND_PAUSE);
    }
    cby_read_requests(s);
    forward_signals(s);
    cby_check_lock(s);
}
