/* Being the one server of a name. */
#include "base/layout.h"
#include "daemon/control.h"
#include "daemon/socket.h"
#include "daemon/supervisor.h"
#include "os/byte_lock.h"
#include "os/clock.h"
#include "os/cloexec.h"
#include "os/fd.h"
#include "os/identity.h"
#include "os/socket.h"
#include "os/stat.h"
#include "root/entry.h"
#include "root/name.h"
#include "root/root.h"
#include "sync/lock.h"
#include "sync/lock_inherit.h"
#include "sync/lock_wait.h"
#include "sync/lockdir.h"
#include "sync/wait.h"

#include <stdlib.h>
#include <string.h>

#define SERVED "another server has the name"
/* Nothing wakes a server when its root is deleted, so it looks this often. */
#define LONGEST_SLEEP CBY_SECOND

struct cubby_server {
    cubby_root *root;
    char entry[CBY_ENTRY_SIZE];
    cubby_lock *lock; /* NULL when a supervisor holds it for us */
    int fd;
    bool owns_file, is_activated;
    struct cby_stat file;
    enum {
        SERVING,
        DRAINING, /* the socket's name is gone */
        REFUSING, /* and nobody can still be on the way into its queue */
        DRAINED,
    } phase;
};

struct listen_wait {
    struct cby_lock_wait lock;
    cubby_server *server; /* the result */
};

static int bind_own(cubby_server *server, cubby_error **error)
{
    int result = cby_socket_bind(server->root, server->entry, &server->fd, error);

    if (result != 0)
        return result;
    result = cby_root_find(server->root, server->entry, CUBBY_TYPE_SOCKET, &server->file, error);
    server->owns_file = result > 0;
    return result < 0 ? result : 0;
}

/* An activated socket arrives blocking, and adopting it ends that, so it is adopted only once. */
static bool was_handed_a_socket(void)
{
    return cby_getenv("LISTEN_FDS") != NULL && cby_unix_listens(CBY_ACTIVATED_FD) &&
           cby_is_blocking(CBY_ACTIVATED_FD);
}

/* Any stale socket was removed before the start, so one that is there now is a sibling's. */
static int serve_supervised(cubby_server *server, cubby_error **error)
{
    if (!was_handed_a_socket())
        return bind_own(server, error);
    server->fd = CBY_ACTIVATED_FD;
    server->is_activated = true;
    if (cby_set_inheritable(server->fd, false) == 0 && cby_set_blocking(server->fd, false) == 0)
        return 0;
    return cby_root_fail_errno(server->root, server->entry, "adopt the socket", error);
}

static int serve_with_lock(cubby_server *server, cubby_error **error)
{
    int result = cby_socket_remove_stale(server->root, server->entry, error);

    if (result == 0)
        result = bind_own(server, error);
    if (result == 0 && cby_byte_lock_set(server->lock->lockdir.dir, CBY_BYTE_IN_USE,
                                         &server->lock->lockdir.in_use_fifo) < 0)
        return cby_root_fail_errno(server->root, server->entry, "tag the server's lock", error);
    return result;
}

static int remove_own_file(const cubby_server *server, cubby_error **error)
{
    struct cby_stat now;
    int found = cby_root_find(server->root, server->entry, CUBBY_TYPE_SOCKET, &now, error);

    if (found < 0)
        return found;
    if (found > 0 && cby_same_inode(&now, &server->file))
        return cby_root_remove(server->root, server->entry, CUBBY_TYPE_SOCKET, error);
    return cby_fail_at(error, ESTALE, CUBBY_REASON_STALE, server->root->path, server->entry,
                       "the socket was removed while it was served, so clients could not reach it");
}

static void withdraw(cubby_server *server, cubby_error **error)
{
    static const struct cby_request closing = {.kind = CBY_REQUEST_CLOSING};

    /* Clear the in-use byte before the socket goes, or clients would report it as deleted. */
    if (server->lock != NULL && cby_byte_lock_clear(server->lock->lockdir.dir, CBY_BYTE_IN_USE,
                                                    &server->lock->lockdir.in_use_fifo) < 0)
        (void)cby_root_fail_errno(server->root, server->entry, "untag the server's lock", error);
    if (server->owns_file && remove_own_file(server, error) == 0 && server->lock == NULL)
        (void)cby_control_send(server->root, server->entry, &closing, error);
}

static int end_server(cubby_server *server, cubby_error **error)
{
    if (server->phase == SERVING)
        withdraw(server, error);
    cby_close(&server->fd);
    if (server->lock != NULL)
        (void)cby_lock_end(&server->lock, cby_lockdir_release, error);
    cubby_root_close(&server->root);
    free(server);
    return *error != NULL ? cby_error_result(error) : 0;
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    struct listen_wait *state = cby_wait_state(wait);
    char lock[CBY_ENTRY_SIZE];

    cby_name_sibling(lock, wait->entry, CBY_SUFFIX_SERVER);

    int supervised = cby_lock_is_inherited(wait->root, lock, error);
    int result = supervised == 0 ? cby_lock_wait_attempt(wait, lock, false, error) : supervised;

    if (result == CBY_PENDING)
        wait->busy_reason = SERVED;
    if (result < 0 || result == CBY_PENDING)
        return result;

    cubby_server *server = calloc(1, sizeof(*server));

    if (server == NULL)
        return cby_fail_memory(error);
    server->root = cby_root_ref(wait->root);
    server->lock = cby_lock_wait_take(wait);
    server->fd = -1;
    memcpy(server->entry, wait->entry, sizeof(server->entry));
    result = supervised ? serve_supervised(server, error) : serve_with_lock(server, error);
    if (result == 0) {
        state->server = server;
        return 0;
    }
    /* A server that is dying may lose its lock a moment before its socket. */
    return end_server(server, error) < 0 ? cby_error_result(error)
                                         : cby_wait_transient(wait, SERVED);
}

static cubby_server *take_server(cubby_wait *wait)
{
    struct listen_wait *state = cby_wait_state(wait);
    cubby_server *server = state->server;

    state->server = NULL;
    return server;
}

static void drop_result(cubby_wait *wait, cubby_error **error)
{
    cubby_server *server = take_server(wait);

    if (server != NULL)
        (void)end_server(server, error);
    cby_lock_wait_drop(wait, error);
}

static const struct cby_wait_ops listen_ops = {
    .suffix = CBY_SUFFIX_SOCKET,
    .state_size = sizeof(struct listen_wait),
    .init = cby_lock_wait_init,
    .attempt = attempt,
    .stop = cby_lock_wait_stop,
    .drop_result = drop_result,
};

int cubby_socket_listen(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                        cubby_server **server, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (cby_require(&failure, server) == 0) {
        *server = NULL;
        if (cby_wait_new(&wait, &listen_ops, root, name, flags, timeout_ms, &failure) == 0 &&
            cby_wait_run(wait, &failure) == 0)
            *server = take_server(wait);
        cby_wait_free(&wait, &failure);
    }
    return cby_root_return(root, failure, error);
}

int cubby_server_fd(const cubby_server *server)
{
    return server != NULL ? server->fd : -1;
}

/* For a draining server that has found its queue empty. */
static void advance_drain(cubby_server *server)
{
    if (server->phase == DRAINING)
        cby_unix_stop_listening(server->fd);
    server->phase = server->phase == DRAINING ? REFUSING : DRAINED;
}

static int await_client(const cubby_server *server, int64_t timeout_ms, int64_t deadline,
                        cubby_error **error)
{
    int64_t left = deadline - cby_now();

    if (cby_root_check(server->root, error) < 0)
        return cby_error_result(error);
    if (left <= 0)
        return cby_fail_busy(server->root, server->entry, timeout_ms, "no client came", error);
    if (cby_sleep(server->fd, left < LONGEST_SLEEP ? left : LONGEST_SLEEP) < 0)
        return cby_root_fail_errno(server->root, server->entry, "wait for a client", error);
    return 0;
}

static int accept_client(cubby_server *server, int64_t timeout_ms, int *fd, cubby_error **error)
{
    int64_t deadline = cby_deadline_after(timeout_ms);

    while (server->phase != DRAINED && (*fd = cby_unix_accept(server->fd)) < 0) {
        if (errno != EAGAIN && errno != ECONNABORTED)
            return cby_root_fail_errno(server->root, server->entry, "accept a client", error);
        if (server->phase == SERVING && await_client(server, timeout_ms, deadline, error) < 0)
            return cby_error_result(error);
        if (server->phase != SERVING && errno == EAGAIN)
            advance_drain(server);
    }
    if (*fd < 0)
        return 0;

    int result = cby_socket_check_peer(server->root, server->entry, *fd, error);

    if (result < 0)
        cby_close(fd);
    return result;
}

int cubby_server_accept(cubby_server *server, int64_t timeout_ms, int *fd, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, server) < 0 || cby_require(&failure, fd) < 0)
        return cby_api_return(NULL, failure, error);
    *fd = -1;
    if (cby_timeout_check(timeout_ms, &failure) == 0)
        (void)accept_client(server, timeout_ms, fd, &failure);
    return cby_root_return(server->root, failure, error);
}

int cubby_server_drain(cubby_server *server, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, server) < 0)
        return cby_api_return(NULL, failure, error);
    if (server->phase == SERVING) {
        withdraw(server, &failure);
        /* An activated socket is the supervisor's, which keeps the queue for the next server. */
        server->phase = server->is_activated ? DRAINED : DRAINING;
    }
    return cby_root_return(server->root, failure, error);
}

int cubby_server_close(cubby_server **server, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (server == NULL || *server == NULL)
        return 0;

    struct cby_reporter reporter = (*server)->root->reporter;

    (void)end_server(*server, &failure);
    *server = NULL;
    return cby_api_return(&reporter, failure, error);
}
