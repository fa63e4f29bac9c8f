/* Telling a closed socket from a deleted one, and keeping an activated socket across restarts. */
#include "daemon/watched_socket.h"

#include "daemon/socket.h"
#include "os/byte_lock.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/socket.h"
#include "os/socket_at.h"

#define FIRST_PROBE (100 * CBY_MILLISECOND)
#define LONGEST_PROBE_PAUSE (2 * CBY_SECOND)

#define RESTARTS_BEFORE_SENTINEL 2
#define MOST_IDLE_RESTARTS 64
#define LONGEST_IDLE_RESTARTING (5 * CBY_SECOND)

static int fail_errno(const struct cby_watched_socket *socket, const char *doing,
                      cubby_error **error)
{
    return cby_root_fail_errno(socket->lockdir->root, socket->entry, doing, error);
}

static int mark(struct cby_watched_socket *socket, cubby_error **error)
{
    struct cby_lockdir *lockdir = socket->lockdir;

    if (cby_byte_lock_set(lockdir->dir, CBY_BYTE_IN_USE, &lockdir->in_use_fifo) < 0)
        return fail_errno(socket, "tag the server's lock", error);
    socket->is_marked = socket->was_bound = true;
    return 0;
}

int cby_watched_unmark(struct cby_watched_socket *socket, cubby_error **error)
{
    struct cby_lockdir *lockdir = socket->lockdir;

    socket->is_marked = false;
    if (cby_byte_lock_clear(lockdir->dir, CBY_BYTE_IN_USE, &lockdir->in_use_fifo) < 0)
        return fail_errno(socket, "untag the server's lock", error);
    return 0;
}

/*
 * Gives the socket a second name, by which it can be probed when the first is gone. Where that
 * fails, as on gVisor, a deleted socket passes for a closed one and its clients time out.
 */
static void keep_second_name(const struct cby_watched_socket *socket)
{
    const struct cby_lockdir *lockdir = socket->lockdir;

    (void)cby_unlink_at(lockdir->dir, CBY_STAGING);
    (void)cby_link_at(lockdir->root->fd, socket->entry, lockdir->dir, CBY_STAGING);
}

static bool still_listens(const struct cby_watched_socket *socket)
{
    int fd = cby_unix_connect_at(socket->lockdir->dir, CBY_STAGING);
    bool listens = fd >= 0 || errno == EAGAIN;

    cby_close(&fd);
    return listens;
}

static int probe_missing(struct cby_watched_socket *socket, cubby_error **error)
{
    int64_t now = cby_now();

    if (socket->missing_since == 0) {
        socket->missing_since = now;
        socket->next_probe = now + FIRST_PROBE;
    }
    if (now < socket->next_probe)
        return 0;

    int64_t pause = FIRST_PROBE + (now - socket->missing_since) / 8;

    socket->next_probe = now + (pause < LONGEST_PROBE_PAUSE ? pause : LONGEST_PROBE_PAUSE);
    return still_listens(socket) ? 0 : cby_watched_unmark(socket, error);
}

int cby_watched_update(struct cby_watched_socket *socket, cubby_error **error)
{
    struct cby_stat status;
    bool is_activated = socket->listener >= 0;

    if (cby_stat_at(socket->lockdir->root->fd, socket->entry, &status) < 0) {
        if (errno != ENOENT)
            return fail_errno(socket, "examine it", error);
        return socket->is_marked && !is_activated ? probe_missing(socket, error) : 0;
    }
    if (!is_activated && (!socket->is_marked || socket->missing_since != 0))
        keep_second_name(socket);
    socket->missing_since = 0;
    return socket->is_marked ? 0 : mark(socket, error);
}

int cby_watched_remove(struct cby_watched_socket *socket, cubby_error **error)
{
    (void)cby_watched_unmark(socket, error);
    return cby_root_remove(socket->lockdir->root, socket->entry, CUBBY_TYPE_SOCKET, error);
}

int cby_watched_hide(struct cby_watched_socket *socket, cubby_error **error)
{
    const struct cby_lockdir *lockdir = socket->lockdir;

    if (cby_watched_unmark(socket, error) < 0)
        return cby_error_result(error);
    if (cby_rename_at(lockdir->root->fd, socket->entry, lockdir->dir, CBY_STAGING) < 0)
        return fail_errno(socket, "withdraw the socket", error);
    return 0;
}

int cby_watched_show(struct cby_watched_socket *socket, cubby_error **error)
{
    const struct cby_lockdir *lockdir = socket->lockdir;

    if (cby_rename_at(lockdir->dir, CBY_STAGING, lockdir->root->fd, socket->entry) < 0)
        return fail_errno(socket, "put the socket back", error);
    return mark(socket, error);
}

bool cby_watched_has_queue(const struct cby_watched_socket *socket, cubby_error **error)
{
    int result = socket->listener >= 0 ? cby_is_readable(socket->listener) : 0;

    if (result < 0)
        (void)fail_errno(socket, "look for clients", error);
    return result != 0;
}

void cby_watched_forget_restarts(struct cby_watched_socket *socket)
{
    cby_close(&socket->sentinel);
    socket->restarts = 0;
}

/*
 * No system tells how long a socket's queue is. So the supervisor joins the queue itself, and a
 * server that has accepted this sentinel has accepted all who came before.
 */
bool cby_watched_may_restart(struct cby_watched_socket *socket, cubby_error **error)
{
    if (socket->sentinel >= 0 && cby_is_readable(socket->sentinel) > 0)
        cby_watched_forget_restarts(socket);
    if (++socket->restarts < RESTARTS_BEFORE_SENTINEL)
        return true;
    if (socket->restarts == RESTARTS_BEFORE_SENTINEL)
        socket->sentinel_since = cby_now();
    if (socket->sentinel < 0 &&
        cby_socket_connect(socket->lockdir->root, socket->entry, &socket->sentinel, error) == 0)
        (void)shutdown(socket->sentinel, SHUT_WR);
    return socket->restarts < MOST_IDLE_RESTARTS &&
           cby_now() - socket->sentinel_since < LONGEST_IDLE_RESTARTING;
}
