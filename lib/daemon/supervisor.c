/*
 * The supervisor's life: start the server, watch it, end its process group, and either start it
 * again or free the name. tests/model/daemon.pml checks these steps.
 *
 * It may run in a forked copy of a caller that had threads. So it takes none of stdio's locks,
 * allocates only for an error's text, and runs none of the caller's signal handlers.
 */
#include "daemon/supervisor.h"

#include "daemon/control.h"
#include "daemon/environment.h"
#include "daemon/group.h"
#include "daemon/socket.h"
#include "daemon/watched_socket.h"
#include "os/bsd.h"
#include "os/byte_lock.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "os/process.h"

#include <signal.h>
#include <stdio.h>

#define SHORTEST_PAUSE (CBY_MILLISECOND / 2)
#define LONGEST_PAUSE (250 * CBY_MILLISECOND)
/* No signal tells a former standby of the server's end, nor every system of an orphan's. */
#define BLIND_PAUSE (20 * CBY_MILLISECOND)
#define LONGEST_LOG_PAUSE (16 * CBY_MILLISECOND)
#define FAST_LOG_GROWTH 65536

#define LINGER_TIME CBY_SECOND
/* From TERM to KILL: for what a server left behind, and for a server whose root is gone. */
#define LEFTOVER_GRACE (2 * CBY_SECOND)
#define REMOVED_GRACE_MS 1000
/* A process that KILL has not ended by then runs no more code, so the name need not wait for it. */
#define KILL_TIME CBY_SECOND
/* A plain stop gives an activated server no longer than this to take its queue. */
#define LONGEST_QUEUE_WAIT CBY_SECOND

struct supervisor {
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

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool is_stopping(const struct supervisor *s)
{
    return *s->cause != '\0';
}

static bool is_activated(const struct supervisor *s)
{
    return s->socket.listener >= 0;
}

/* ---- Reports ---- */

/* False if the starter has gone. ENOMEM is retried, since a live starter waits for the report. */
static bool send_report(int fd, struct cby_start_status report)
{
    while (cby_write_all(fd, &report, sizeof(report)) < 0) {
        if (errno != ENOMEM)
            return false;
        (void)cby_sleep(-1, SHORTEST_PAUSE);
    }
    return true;
}

void cby_supervisor_report(int fd, struct cby_start_status report)
{
    (void)send_report(fd, report);
}

/* Writes *error, if there is one, to the log and frees it. A lasting fault is written once. */
static void log_fault(struct supervisor *s, cubby_error **error)
{
    if (*error != NULL && (*error)->code != s->last_fault) {
        s->last_fault = (*error)->code;
        if (cby_write_all(CBY_FD_ERRORS, (*error)->message, strlen((*error)->message)) == 0)
            (void)cby_write_all(CBY_FD_ERRORS, "\n", 1);
    }
    cubby_error_free(error);
}

static void log_errno(struct supervisor *s, const char *doing)
{
    cubby_error *error = NULL;

    (void)cby_root_fail_errno(&s->root, s->socket.entry, doing, &error);
    log_fault(s, &error);
}

static void log_ending(struct supervisor *s)
{
    if (cby_log_trim(CBY_FD_LOG_EDITOR) < 0)
        log_errno(s, "cut the log");
    if (cby_log_add_ending(CBY_FD_ERRORS, CBY_FD_LOG_EDITOR, &s->record, s->group.status,
                           s->cause) < 0)
        log_errno(s, "record the server's end");
}

/* ---- Requests and signals ---- */

/* An activated server gets TERM only once it has taken its queue, which no longer grows. */
static void begin_stop(struct supervisor *s, int64_t grace_ms, const char *cause,
                       const char *version)
{
    cubby_error *error = NULL;
    int64_t now = cby_now();

    s->stop_deadline = earlier(s->stop_deadline, cby_deadline_after(grace_ms));
    s->kill_at = earlier(s->kill_at, s->stop_deadline);
    if (is_stopping(s))
        return;
    (void)snprintf(s->cause, sizeof(s->cause), "%s%s", cause, version);
    s->queue_wait = (s->stop_deadline - now) / 2;
    if (*version == '\0')
        s->queue_wait = earlier(s->queue_wait, LONGEST_QUEUE_WAIT);
    s->term_at = now + s->queue_wait;
    if (is_activated(s) && !s->is_lock_lost)
        (void)cby_watched_remove(&s->socket, &error);
    log_fault(s, &error);
}

static void read_requests(struct supervisor *s)
{
    struct cby_request request;
    cubby_error *error = NULL;
    int result;

    while ((result = cby_control_receive(s->control, &request)) > 0) {
        if (request.kind == CBY_REQUEST_STOP && request.token == s->record.token) {
            begin_stop(s, request.grace_ms, *request.version != '\0' ? CBY_REPLACED_BY : "stopped",
                       request.version);
        } else if (request.kind == CBY_REQUEST_LINGER) {
            s->linger_until = cby_now() + LINGER_TIME;
        } else if (request.kind == CBY_REQUEST_CLOSING && !is_activated(s)) {
            s->socket.was_bound = true;
            (void)cby_watched_unmark(&s->socket, &error);
        }
    }
    if (result < 0)
        log_errno(s, "read a request");
    log_fault(s, &error);
}

/* Those that ask for an end go to the whole group, and the others to the server alone. */
static const int ending_signals[] = {SIGTERM, SIGINT, SIGQUIT};
static const int other_signals[] = {SIGHUP, SIGUSR1, SIGUSR2};
#define SIGNALS_IN_EACH 3

static void catch_signals(void)
{
    cby_signals_reset();
    cby_signal_catch(SIGCHLD);
    cby_signal_catch(SIGIO);
    for (int i = 0; i < SIGNALS_IN_EACH; i++) {
        cby_signal_catch(ending_signals[i]);
        cby_signal_catch(other_signals[i]);
    }
}

static void forward_signals(struct supervisor *s)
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

/* Without the lock, a second server can start, and the names in the root may be that one's. */
static void check_lock(struct supervisor *s)
{
    cubby_error *error = NULL;

    if (!s->is_lock_lost && cby_lockdir_check(&s->lockdir, &error) == -ESTALE) {
        s->is_lock_lost = true;
        begin_stop(s, REMOVED_GRACE_MS, "stopped since its root or lock was removed", "");
    }
    log_fault(s, &error);
}

static void pause_for(struct supervisor *s, int fd, int64_t delay)
{
    if (cby_await(s->control, fd, delay > 0 ? delay : 0) < 0) {
        log_errno(s, "wait");
        (void)cby_sleep(-1, BLIND_PAUSE);
    }
    read_requests(s);
    forward_signals(s);
    check_lock(s);
}

/* ---- One run of the server ---- */

/* A fault before the socket is seen ends the start, which would otherwise just time out. */
static void watch_socket(struct supervisor *s)
{
    cubby_error *error = NULL;

    if (!s->is_lock_lost && cby_watched_update(&s->socket, &error) < 0 && !s->has_reported_bound) {
        s->has_reported_bound = true;
        (void)send_report(s->status_fd, (struct cby_start_status){CBY_START_FAULT, error->code});
    }
    if (s->socket.is_marked && !s->has_reported_bound) {
        s->has_reported_bound = true;
        (void)send_report(s->status_fd, (struct cby_start_status){CBY_START_BOUND, 0});
    }
    log_fault(s, &error);
}

/* Returns when to look again: soon while the log grows fast, and else at its next write. */
static int64_t watch_log(struct supervisor *s)
{
    bool was_written = cby_signal_take(SIGIO);
    bool will_hear =
        !was_written && s->log_pause > LONGEST_LOG_PAUSE && cby_signal_next_write(s->notifier);
    off_t size = cby_log_trim(CBY_FD_LOG_EDITOR), growth = size - s->log_size;

    if (size < 0)
        log_errno(s, "cut the log");
    s->log_size = size;
    if (was_written || growth > FAST_LOG_GROWTH || growth < 0)
        s->log_pause = CBY_MILLISECOND;
    else
        s->log_pause = earlier(2 * s->log_pause,
                               will_hear || growth == 0 ? LONGEST_PAUSE : 2 * LONGEST_LOG_PAUSE);
    return s->log_pause;
}

/* Sends the signals that are due, and returns when the next one may be. */
static int64_t signal_group(struct supervisor *s, int64_t now)
{
    cubby_error *error = NULL;

    if (s->term_at != CBY_NEVER &&
        (now >= earlier(s->term_at, s->kill_at) || !cby_watched_has_queue(&s->socket, &error))) {
        s->term_at = CBY_NEVER;
        cby_group_signal(&s->group, SIGTERM);
        cby_group_signal(&s->group, SIGCONT);
    }
    log_fault(s, &error);
    if (now >= s->kill_at)
        cby_group_signal(&s->group, SIGKILL);
    return s->term_at != CBY_NEVER ? CBY_MILLISECOND
           : now < s->kill_at      ? s->kill_at - now
                                   : BLIND_PAUSE;
}

static bool has_crashed(const struct supervisor *s)
{
    return s->group.status > 0 && !is_stopping(s) && !s->was_signalled;
}

/* The rest of the group may hold the socket, or be the real server behind a launcher. */
static void end_leftovers(struct supervisor *s, int64_t now)
{
    cubby_error *error = NULL;

    if (has_crashed(s))
        (void)cby_watched_remove(&s->socket, &error);
    log_fault(s, &error);
    if (s->term_at != CBY_NEVER || (!is_stopping(s) && !s->was_signalled))
        s->term_at = now;
    if (!is_stopping(s))
        s->kill_at =
            now + (s->was_signalled ? CUBBY_DEFAULT_GRACE_MS * CBY_MILLISECOND : LEFTOVER_GRACE);
}

/* Returns when the server has ended and its group is empty. */
static void watch_run(struct supervisor *s)
{
    int64_t ended_at = CBY_NEVER;

    for (;;) {
        int64_t now = cby_now(), delay = LONGEST_PAUSE;

        cby_group_update(&s->group);
        if (ended_at == CBY_NEVER)
            watch_socket(s);
        if (s->group.server == 0 && ended_at == CBY_NEVER) {
            ended_at = now;
            end_leftovers(s, now);
        }
        if (s->group.server == 0 && (s->group.id == 0 || now - KILL_TIME > s->kill_at))
            return;
        if (!s->socket.was_bound)
            delay = earlier(delay, SHORTEST_PAUSE + (now - s->started) / 16);
        if (s->group.server == 0 || s->group.is_inherited)
            delay = earlier(delay, BLIND_PAUSE);
        delay = earlier(delay, signal_group(s, now));
        pause_for(s, -1, earlier(delay, watch_log(s)));
    }
}

static void become_server(const void *context, int *failure)
{
    const struct supervisor *s = context;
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
static void leave_directory(const struct supervisor *s)
{
    if (!is_activated(s))
        (void)!chdir("/");
}

/* The standby shares the flock and the token, so the name stays held when the supervisor dies. */
static void stand_by(struct supervisor *s)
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
        log_errno(s, "take over the lock");
    if (cby_record_read(&s->root, s->socket.entry, &record, &error) > 0 &&
        record.token == s->record.token)
        s->group.server = (pid_t)(s->record.pid = record.pid);
    s->has_reported_bound = s->socket.was_bound = true;
    s->socket.is_marked = false;
    check_lock(s);
    if (cby_root_find(&s->root, s->socket.entry, CUBBY_TYPE_SOCKET, &status, &error) == 0) {
        (void)cby_watched_unmark(&s->socket, &error);
        /* The supervisor had begun a stop, and nobody else may be left to ask again. */
        if (is_activated(s))
            begin_stop(s, CUBBY_DEFAULT_GRACE_MS, "stopped", "");
    }
    log_fault(s, &error);
}

/* Returns in the supervisor once the server runs, and in the standby once it has taken over. */
static int start_run(struct supervisor *s)
{
    int failure = CBY_START_FAULT;

    s->started = cby_now();
    s->term_at = is_stopping(s) ? s->started + s->queue_wait : CBY_NEVER;
    s->kill_at = s->stop_deadline;
    cby_date_now(s->record.started);

    /* The last server may have made the socket non-blocking. */
    pid_t standby = is_activated(s) && cby_set_blocking(s->socket.listener, true) < 0
                        ? -1
                        : cby_group_found(&s->group);

    if (standby == 0) {
        stand_by(s);
        return 0;
    }
    if (standby < 0 || cby_group_start(&s->group, become_server, s, &failure) < 0) {
        s->report = (struct cby_start_status){failure, errno};
        if (s->has_reported_bound)
            log_errno(s, "start the server again");
        return -1;
    }
    s->record.pid = s->group.server;
    leave_directory(s);
    return 0;
}

/* ---- Between runs ---- */

static bool can_restart(const struct supervisor *s)
{
    return is_activated(s) && s->group.status <= 0 && !s->was_signalled && !s->is_lock_lost &&
           cby_now() < s->stop_deadline;
}

/*
 * Whether clients are queued. The socket is hidden before the last look, so that a client which
 * still finds it in place after connecting is sure to be seen.
 */
static bool await_clients(struct supervisor *s, cubby_error **error)
{
    while (can_restart(s) && !cby_watched_has_queue(&s->socket, error)) {
        cby_watched_forget_restarts(&s->socket);
        if (is_stopping(s))
            return false;
        if (cby_now() < s->linger_until) {
            pause_for(s, s->socket.listener, earlier(s->linger_until - cby_now(), LONGEST_PAUSE));
            continue;
        }
        if (cby_watched_hide(&s->socket, error) < 0)
            return false;
        read_requests(s);
        if (!cby_watched_has_queue(&s->socket, error) && cby_now() >= s->linger_until)
            return false;
        if (!is_stopping(s) && cby_watched_show(&s->socket, error) < 0)
            begin_stop(s, CUBBY_DEFAULT_GRACE_MS, "stopped", "");
    }
    return can_restart(s);
}

static bool should_restart(struct supervisor *s)
{
    cubby_error *error = NULL;
    bool restarts = await_clients(s, &error) && cby_watched_may_restart(&s->socket, &error);

    log_fault(s, &error);
    if (!restarts && cby_watched_has_queue(&s->socket, &error))
        (void)cby_fail_at(&error, ECONNRESET, CUBBY_REASON_SERVER, s->root.path, s->socket.entry,
                          "the server ended without accepting the clients that were queued");
    log_fault(s, &error);
    return restarts;
}

/*
 * After a clean exit, a socket that still answers belongs to a server that has detached itself, and
 * stays. A former standby cannot tell how the server ended: it removes a socket that still answers,
 * and leaves a stale one to the next start.
 */
static void remove_socket(struct supervisor *s, bool was_activated, cubby_error **error)
{
    const char *entry = s->socket.entry;
    bool ended_alone = !was_activated && !is_stopping(s) && !s->was_signalled;

    (void)cby_watched_unmark(&s->socket, error);
    if (ended_alone && s->group.status == 0)
        (void)cby_socket_remove_stale(&s->root, entry, error);
    else if (!ended_alone || !s->group.is_inherited ||
             cby_socket_probe(&s->root, entry, error) == CBY_SOCKET_TAKEN)
        (void)cby_root_remove(&s->root, entry, CUBBY_TYPE_SOCKET, error);
}

static void free_name(struct supervisor *s)
{
    bool was_activated = is_activated(s);
    cubby_error *error = NULL;

    cby_group_close(&s->group);
    cby_close(&s->control);
    check_lock(s);
    if (s->is_lock_lost)
        return;
    remove_socket(s, was_activated, &error);
    cby_close(&s->socket.listener);
    log_fault(s, &error);
    (void)cby_control_remove(&s->root, s->socket.entry, &error);
    log_fault(s, &error);
    (void)cby_lockdir_release(&s->lockdir, &error);
    log_fault(s, &error);
}

/* ---- The start and the end ---- */

static void read_arguments(struct supervisor *s, char *const *arguments)
{
    uint64_t flags = strtoull(arguments[CBY_ARG_FLAGS], NULL, 16);
    char lock[CBY_ENTRY_SIZE];

    s->arguments = arguments;
    s->root.fd = CBY_FD_ROOT;
    s->root.path = arguments[CBY_ARG_ROOT];
    (void)strlcpy(s->root.domain, arguments[CBY_ARG_DOMAIN], sizeof(s->root.domain));
    s->root.candidates.user.effective = geteuid();
    cby_name_sibling(lock, arguments[CBY_ARG_SOCKET], CBY_SUFFIX_SERVER);
    cby_lockdir_init(&s->lockdir, &s->root, lock, false);
    s->lockdir.dir = CBY_FD_LOCK;
    s->lockdir.fifo = CBY_FD_LOCK_FIFO;
    s->socket = (struct cby_watched_socket){
        .lockdir = &s->lockdir,
        .entry = arguments[CBY_ARG_SOCKET],
        .listener = (flags & CUBBY_SOCKET_ACTIVATE) != 0 ? CBY_ACTIVATED_FD : -1,
        .sentinel = -1};
    s->record.token = strtoll(arguments[CBY_ARG_TOKEN], NULL, 16);
    (void)strlcpy(s->record.version, arguments[CBY_ARG_VERSION], sizeof(s->record.version));
    (void)strlcpy(s->record.key, arguments[CBY_ARG_KEY], sizeof(s->record.key));
    if ((flags & CUBBY_SOCKET_LINGER) != 0)
        s->linger_until = cby_now() + LINGER_TIME;
}

static int take_descriptors(struct supervisor *s)
{
    cby_close_from(CBY_FD_COUNT);
    for (int fd = CBY_ACTIVATED_FD + is_activated(s); fd < CBY_FD_COUNT; fd++) {
        if (cby_set_inheritable(fd, false) < 0)
            return -1;
    }
    /* The root's own descriptor is shared with the starter, and with its other supervisors. */
    s->notifier = cby_open_at(s->root.fd, ".", O_RDONLY | O_DIRECTORY, 0);
    if (s->notifier < 0 || cby_volume_examine(s->root.fd, &s->root.volume) < 0)
        return -1;
    return cby_byte_lock_set(s->lockdir.dir, s->record.token, &s->lockdir.token_fifo);
}

static int prepare(struct supervisor *s)
{
    const char *directory = s->arguments[CBY_ARG_DIRECTORY];
    cubby_error *error = NULL;

    if (take_descriptors(s) < 0) {
        s->report = (struct cby_start_status){CBY_START_FAULT, errno};
    } else if (cby_control_open(&s->root, s->socket.entry, &s->control, &error) < 0) {
        s->report = (struct cby_start_status){CBY_START_FAULT, error->code};
        log_fault(s, &error);
    } else if (*directory != '\0' && CBY_RETRY(chdir(directory)) < 0) {
        s->report = (struct cby_start_status){CBY_START_CANNOT_ENTER, errno};
    } else {
        if (cby_log_trim(CBY_FD_LOG_EDITOR) < 0)
            log_errno(s, "cut the log");
        return 0;
    }
    return -1;
}

static struct cby_start_status report_of_run(const struct supervisor *s)
{
    if (is_stopping(s))
        return (struct cby_start_status){CBY_START_STOPPED, 0};
    if (s->group.status == 0 && s->socket.was_bound)
        return (struct cby_start_status){CBY_START_LEFT, 0};
    return (struct cby_start_status){CBY_START_EXITED, s->group.status};
}

_Noreturn void cby_supervise(char *const *arguments)
{
    struct supervisor s = {.status_fd = CBY_FD_STATUS,
                           .control = -1,
                           .group = {.lifeline = -1},
                           .stop_deadline = CBY_NEVER,
                           .log_pause = LONGEST_PAUSE};
    bool is_end_unlogged = false;

    catch_signals();
    cby_set_process_name(CBY_SUPERVISOR_NAME);
    read_arguments(&s, arguments);
    if (cby_stat_fd(s.lockdir.dir, &s.lockdir.status) < 0) {
        s.report = (struct cby_start_status){CBY_START_FAULT, errno};
        if (is_activated(&s))
            (void)cby_unlink_at(s.root.fd, s.socket.entry);
        (void)send_report(s.status_fd, s.report);
        _exit(1);
    }
    for (bool runs = prepare(&s) == 0; runs && start_run(&s) == 0; runs = should_restart(&s)) {
        watch_run(&s);
        read_requests(&s);
        cby_group_close(&s.group);
        s.report = report_of_run(&s);
        /* The log of a start that failed holds only the server's words, if the starter is told. */
        is_end_unlogged = !s.socket.was_bound && !is_stopping(&s);
        if (!is_end_unlogged && s.record.pid != 0)
            log_ending(&s);
    }
    free_name(&s);
    if ((s.status_fd < 0 || !send_report(s.status_fd, s.report)) && is_end_unlogged)
        log_ending(&s);
    _exit(0);
}
