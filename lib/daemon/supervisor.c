/*
 * The supervisor's life: start the server, watch it, end its process group, and either start it
 * again or free the name. tests/model/daemon.pml checks these steps.
 *
 * It may run in a forked copy of a caller that had threads. So it takes none of stdio's locks,
 * allocates only for an error's text, and runs none of the caller's signal handlers.
 */
#include "daemon/supervisor.h"

#include "daemon/control.h"
#include "daemon/group.h"
#include "daemon/log.h"
#include "daemon/supervisor_requests.h"
#include "daemon/supervisor_restart.h"
#include "daemon/supervisor_run.h"
#include "daemon/supervisor_state.h"
#include "daemon/watched_socket.h"
#include "os/bsd.h"
#include "os/byte_lock.h"
#include "os/clock.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/process.h"

#include <stdlib.h>
#include <unistd.h>

static void read_arguments(struct cby_supervisor *s, char *const *arguments)
{
    uint64_t flags = strtoull(arguments[CBY_ARG_FLAGS], NULL, 16);
    char lock[CBY_ENTRY_SIZE];

    s->arguments = arguments;
    s->root.fd = CBY_FD_ROOT;
    s->root.announcement = CBY_FD_ANNOUNCEMENT;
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
        s->linger_until = cby_now() + CBY_LINGER_TIME;
}

static int take_descriptors(struct cby_supervisor *s)
{
    cby_close_from(CBY_FD_COUNT);
    for (int fd = CBY_ACTIVATED_FD + cby_is_activated(s); fd < CBY_FD_COUNT; fd++) {
        if (cby_set_inheritable(fd, false) < 0)
            return -1;
    }
    /* The root's own descriptor is shared with the starter, and with its other supervisors. */
    s->notifier = cby_open_at(s->root.fd, ".", O_RDONLY | O_DIRECTORY, 0);
    if (s->notifier < 0 || cby_volume_examine(s->root.fd, &s->root.volume) < 0)
        return -1;
    return cby_byte_lock_set(s->lockdir.dir, s->record.token, &s->lockdir.token_fifo);
}

static int prepare(struct cby_supervisor *s)
{
    const char *directory = s->arguments[CBY_ARG_DIRECTORY];
    cubby_error *error = NULL;

    if (take_descriptors(s) < 0) {
        s->report = (struct cby_start_status){CBY_START_FAULT, errno};
    } else if (cby_control_open(&s->root, s->socket.entry, &s->control, &error) < 0) {
        s->report = (struct cby_start_status){CBY_START_FAULT, error->code};
        cby_log_fault(s, &error);
    } else if (*directory != '\0' && CBY_RETRY(chdir(directory)) < 0) {
        s->report = (struct cby_start_status){CBY_START_CANNOT_ENTER, errno};
    } else {
        if (cby_log_trim(CBY_FD_LOG_EDITOR) < 0)
            cby_log_errno(s, "cut the log");
        return 0;
    }
    return -1;
}

static struct cby_start_status report_of_run(const struct cby_supervisor *s)
{
    if (cby_is_stopping(s))
        return (struct cby_start_status){CBY_START_STOPPED, 0};
    if (s->group.status == 0 && s->socket.was_bound)
        return (struct cby_start_status){CBY_START_LEFT, 0};
    return (struct cby_start_status){CBY_START_EXITED, s->group.status};
}

_Noreturn void cby_supervise(char *const *arguments)
{
    struct cby_supervisor s = {.status_fd = CBY_FD_STATUS,
                               .control = -1,
                               .group = {.lifeline = -1},
                               .stop_deadline = CBY_NEVER,
                               .log_pause = CBY_LONGEST_PAUSE};
    bool is_end_unlogged = false;

    cby_catch_signals();
    cby_set_process_name(CBY_SUPERVISOR_NAME);
    read_arguments(&s, arguments);
    if (cby_stat_fd(s.lockdir.dir, &s.lockdir.status) < 0) {
        s.report = (struct cby_start_status){CBY_START_FAULT, errno};
        if (cby_is_activated(&s))
            (void)cby_unlink_at(s.root.fd, s.socket.entry);
        (void)cby_send_report(s.status_fd, s.report);
        _exit(1);
    }
    for (bool runs = prepare(&s) == 0; runs && cby_run_start(&s) == 0;
         runs = cby_should_restart(&s)) {
        cby_run_watch(&s);
        cby_read_requests(&s);
        cby_group_close(&s.group);
        s.report = report_of_run(&s);
        /* The log of a start that failed holds only the server's words, if the starter is told. */
        is_end_unlogged = !s.socket.was_bound && !cby_is_stopping(&s);
        if (!is_end_unlogged && s.record.pid != 0)
            cby_log_end_of_run(&s);
    }
    cby_free_name(&s);
    if ((s.status_fd < 0 || !cby_send_report(s.status_fd, s.report)) && is_end_unlogged)
        cby_log_end_of_run(&s);
    _exit(0);
}
