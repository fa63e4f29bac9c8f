/* Restarts or cleans up. What supervisor.c says of a forked copy holds here too. */
#include "daemon/supervisor_restart.h"

#include "daemon/control.h"
#include "daemon/socket.h"
#include "daemon/supervisor_requests.h"
#include "os/fd.h"

static bool can_restart(const struct cby_supervisor *s)
{
    return cby_is_activated(s) && s->group.status <= 0 && !s->was_signalled && !s->is_lock_lost &&
           cby_now() < s->stop_deadline;
}

/*
 * Whether clients are queued. The socket is hidden before the last look, so that a client which
 * still finds it in place after connecting is sure to be seen.
 */
static bool await_clients(struct cby_supervisor *s, cubby_error **error)
{
    while (can_restart(s) && !cby_watched_has_queue(&s->socket, error)) {
        cby_watched_forget_restarts(&s->socket);
        if (cby_is_stopping(s))
            return false;
        if (cby_now() < s->linger_until) {
            cby_pause_for(s, s->socket.listener,
                          cby_earlier(s->linger_until - cby_now(), CBY_LONGEST_PAUSE));
            continue;
        }
        if (cby_watched_hide(&s->socket, error) < 0)
            return false;
        cby_read_requests(s);
        if (!cby_watched_has_queue(&s->socket, error) && cby_now() >= s->linger_until)
            return false;
        if (!cby_is_stopping(s) && cby_watched_show(&s->socket, error) < 0)
            cby_begin_stop(s, CUBBY_DEFAULT_GRACE_MS, "stopped", "");
    }
    return can_restart(s);
}

bool cby_should_restart(struct cby_supervisor *s)
{
    cubby_error *error = NULL;
    bool restarts = await_clients(s, &error) && cby_watched_may_restart(&s->socket, &error);

    cby_log_fault(s, &error);
    if (!restarts && cby_watched_has_queue(&s->socket, &error))
        (void)cby_fail_at(&error, ECONNRESET, CUBBY_REASON_SERVER, s->root.path, s->socket.entry,
                          "the server ended without accepting the clients that were queued");
    cby_log_fault(s, &error);
    return restarts;
}

/*
 * After a clean exit, a socket that still answers belongs to a server that has detached itself, and
 * stays. A former standby cannot tell how the server ended: it removes a socket that still answers,
 * and leaves a stale one to the next start.
 */
static void remove_socket(struct cby_supervisor *s, bool was_activated, cubby_error **error)
{
    const char *entry = s->socket.entry;
    bool ended_alone = !was_activated && !cby_is_stopping(s) && !s->was_signalled;

    (void)cby_watched_unmark(&s->socket, error);
    if (ended_alone && s->group.status == 0)
        (void)cby_socket_remove_stale(&s->root, entry, error);
    else if (!ended_alone || !s->group.is_inherited ||
             cby_socket_probe(&s->root, entry, error) == CBY_SOCKET_TAKEN)
        (void)cby_root_remove(&s->root, entry, CUBBY_TYPE_SOCKET, error);
}

void cby_free_name(struct cby_supervisor *s)
{
    bool was_activated = cby_is_activated(s);
    cubby_error *error = NULL;

    cby_group_close(&s->group);
    cby_close(&s->control);
    cby_check_lock(s);
    if (s->is_lock_lost)
        return;
    remove_socket(s, was_activated, &error);
    cby_close(&s->socket.listener);
    cby_log_fault(s, &error);
    (void)cby_control_remove(&s->root, s->socket.entry, &error);
    cby_log_fault(s, &error);
    (void)cby_lockdir_release(&s->lockdir, &error);
    cby_log_fault(s, &error);
}
