/* Starts and watches the server. What supervisor.c says of a forked copy holds here too. */
#include "daemon/supervisor_run.h"

#include "daemon/environment.h"
#include "daemon/supervisor_requests.h"
#include "os/bsd.h"
#include "os/events.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "os/process.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_LOG_PAUSE (16 * CBY_MILLISECOND)
#define FAST_LOG_GROWTH 65536
/* From TERM to KILL, for what a server left behind. */
#define LEFTOVER_GRACE (2 * CBY_SECOND)
/* A process that KILL has not ended by then runs no more code, so the name need not wait for it. */
#define KILL_TIME CBY_SECOND

/* A fault before the socket is seen ends the start, which would otherwise just time out. */
static void watch_socket(struct cby_supervisor *s)
{
    cubby_error *error = NULL;

    if (!s->is_lock_lost && cby_watched_update(&s->socket, &error) < 0 && !s->has_reported_bound) {
        s->has_reported_bound = true;
        (void)cby_send_report(s->status_fd,
                              (struct cby_start_status){CBY_START_FAULT, error->code});
    }
    if (s->socket.is_marked && !s->has_reported_bound) {
        s->has_reported_bound = true;
        (void)cby_send_report(s->status_fd, (struct cby_start_status){CBY_START_BOUND, 0});
    }
    cby_log_fault(s, &error);
}

/* Returns when to look again: soon while the log grows fast, and else at its next write. */
static int64_t watch_log(struct cby_supervisor *s)
{
    bool was_written = cby_signal_take(SIGIO);
    bool will_hear =
        !was_written && s->log_pause > LONGEST_LOG_PAUSE && cby_signal_next_write(s->notifier);
    off_t size = cby_log_trim(CBY_FD_LOG_EDITOR), growth = size - s->log_size;

    if (size < 0)
        cby_log_errno(s, "cut the log");
    s->log_size = size;
    if (was_written || growth > FAST_LOG_GROWTH || growth < 0)
        s->log_pause = CBY_MILLISECOND;
    else
        s->log_pause = cby_earlier(
            2 * s->log_pause, will_hear || growth == 0 ? CBY_LONGEST_PAUSE : 2 * LONGEST_LOG_PAUSE);
    return s->log_pause;
}

/* Sends the signals that are due, and returns when the next one may be. */
static int64_t signal_group(struct cby_supervisor *s, int64_t now)
{
    cubby_error *error = NULL;

    if (s->term_at != CBY_NEVER && (now >= cby_earlier(s->term_at, s->kill_at) ||
                                    !cby_watched_has_queue(&s->socket, &error))) {
        s->term_at = CBY_NEVER;
        cby_group_signal(&s->group, SIGTERM);
        cby_group_signal(&s->group, SIGCONT);
    }
    cby_log_fault(s, &error);
    if (now >= s->kill_at)
        cby_group_signal(&s->group, SIGKILL);
    return s->term_at != CBY_NEVER ? CBY_MILLISECOND
           : now < s->kill_at      ? s->kill_at - now
                                   : CBY_BLIND_PAUSE;
}

static bool has_crashed(const struct cby_supervisor *s)
{
    return s->group.status > 0 && !cby_is_stopping(s) && !s->was_signalled;
}

/* The rest of the group may hold the socket, or be the real server behind a launcher. */
static void end_leftovers(struct cby_supervisor *s, int64_t now)
{
    cubby_error *error = NULL;

    if (has_crashed(s))
        (void)cby_watched_remove(&s->socket, &error);
    cby_log_fault(s, &error);
    if (s->term_at != CBY_NEVER || (!cby_is_stopping(s) && !s->was_signalled))
        s->term_at = now;
    if (!cby_is_stopping(s))
        s->kill_at =
            now + (s->was_signalled ? CUBBY_DEFAULT_GRACE_MS * CBY_MILLISECOND : LEFTOVER_GRACE);
}

void cby_run_watch(struct cby_supervisor *s)
{
    bool has_ended = false;

    for (;;) {
        int64_t now = cby_now(), delay = CBY_LONGEST_PAUSE;

        cby_group_update(&s->group);
        if (!has_ended)
            watch_socket(s);
        if (s->group.server == 0 && !has_ended) {
            has_ended = true;
            end_leftovers(s, now);
        }
        if (s->group.server == 0 && (s->group.id == 0 || now - KILL_TIME > s->kill_at))
            return;
        if (!s->socket.was_bound)
            delay = cby_earlier(delay, CBY_SHORTEST_PAUSE + (now - s->started) / 16);
        if (s->group.server == 0 || s->group.is_inherited)
            delay = cby_earlier(delay, CBY_BLIND_PAUSE);
        delay = cby_earlier(delay, signal_group(s, now));
        cby_pause_for(s, -1, cby_earlier(delay, watch_log(s)));
    }
}

static void become_server(const void *context, int *failure)
{
    const struct cby_supervisor *s = context;
    struct cby_record record = s->record;
    char *listen_pid = cby_environment_find(environ, "LISTEN_PID");
    sigset_t none;

    record.pid = getpid();
    if (!s->is_lock_lost && cby_record_write(&s->lockdir, &record) < 0)
        return;
    if (listen_pid != NULL)
        (void)snprintf(listen_pid, strlen(listen_pid) + 1, "%ld", (long)record.pid);
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    execvp(s->arguments[CBY_ARG_PROGRAM], s->arguments + CBY_ARG_COMMAND);
    *failure = CBY_START_CANNOT_RUN;
}

/* The directory would keep its mount busy, but an activated server may need it again. */
static void leave_directory(const struct cby_supervisor *s)
{
    if (!cby_is_activated(s))
        (void)!chdir("/");
}

/* The standby shares the flock and the token, so the name stays held when the supervisor dies. */
static void stand_by(struct cby_supervisor *s)
{
    struct cby_record record;
    cubby_error *error = NULL;
    struct cby_stat status;

    cby_close(&s->status_fd);
    cby_close(&s->lockdir.fifo);
    leave_directory(s);
    cby_set_process_name("cubby-standby");
    cby_group_inherit(&s->group);

    cby_set_process_name(CBY_SUPERVISOR_NAME);
    s->lockdir.fifo = cby_open_owned(s->lockdir.dir, CBY_HELD, O_RDWR | O_NONBLOCK);
    if (s->lockdir.fifo < 0)
        cby_log_errno(s, "take over the lock");
    if (cby_record_read(&s->root, s->socket.entry, &record, &error) > 0 &&
        record.token == s->record.token)
        s->group.server = (pid_t)(s->record.pid = record.pid);
    s->has_reported_bound = s->socket.was_bound = true;
    s->socket.is_marked = false;
    cby_check_lock(s);
    if (cby_root_find(&s->root, s->socket.entry, CUBBY_TYPE_SOCKET, &status, &error) == 0) {
        (void)cby_watched_unmark(&s->socket, &error);
        /* The supervisor had begun a stop, and nobody else may be left to ask again. */
        if (cby_is_activated(s))
            cby_begin_stop(s, CUBBY_DEFAULT_GRACE_MS, "stopped", "");
    }
    cby_log_fault(s, &error);
}

int cby_run_start(struct cby_supervisor *s)
{
    int failure = CBY_START_FAULT;

    s->started = cby_now();
    s->term_at = cby_is_stopping(s) ? s->started + s->queue_wait : CBY_NEVER;
    s->kill_at = s->stop_deadline;
    cby_date_now(s->record.started);

    /* The last server may have made the socket non-blocking. */
    pid_t standby = cby_is_activated(s) && cby_set_blocking(s->socket.listener, true) < 0
                        ? -1
                        : cby_group_found(&s->group);

    if (standby == 0) {
        stand_by(s);
        return 0;
    }
    if (standby < 0 || cby_group_start(&s->group, become_server, s, &failure) < 0) {
        s->report = (struct cby_start_status){failure, errno};
        if (s->has_reported_bound)
            cby_log_errno(s, "start the server again");
        return -1;
    }
    s->record.pid = s->group.server;
    leave_directory(s);
    return 0;
}
