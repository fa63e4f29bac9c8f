/* Connecting to a name's server: waiting for it, or starting it. */
#include "base/layout.h"
#include "base/options.h"
#include "daemon/control.h"
#include "daemon/socket.h"
#include "daemon/start.h"
#include "daemon/upgrade.h"
#include "os/clock.h"
#include "os/fd.h"
#include "root/name.h"
#include "root/root.h"
#include "sync/lock.h"
#include "sync/lock_wait.h"
#include "sync/lockdir.h"
#include "sync/wait.h"

#include <stdlib.h>

#define NOT_ANSWERING "no server answers"
#define STARTING "the server was started, but does not answer yet"

/* Within this time, the supervisor of a server that has closed its socket will have said so. */
#define SHUTDOWN_TIME (2 * CBY_SECOND)

struct client_wait {
    struct cby_start start; /* its argv is NULL for a wait that only connects */
    int64_t missing_since;  /* when a live server's socket was first found gone, or 0 */
    struct cby_upgrade upgrade;
};

/* One miss proves no deletion: the server may have bound the socket just after we looked. */
static int wait_for_missing_socket(cubby_wait *wait, cubby_error **error)
{
    struct client_wait *state = cby_wait_state(wait);
    int64_t now = cby_now();

    if (state->missing_since == 0)
        state->missing_since = now;
    else if (now - state->missing_since > SHUTDOWN_TIME || cby_wait_is_late(wait))
        return cby_fail_at(error, ESTALE, CUBBY_REASON_STALE, wait->root->path, wait->entry,
                           "the socket was deleted while its server still runs; stop that server, "
                           "as with 'cubby socket stop', and start it again");
    return cby_wait_transient(wait, NOT_ANSWERING);
}

static bool has_version(const struct cby_start *start)
{
    return start->argv != NULL && *start->version != '\0';
}

/*
 * A supervisor takes an activated socket's name away before its last look at the queue. So if the
 * name is still there after we have connected, and asked it to linger, it will see both.
 */
static int confirm_activated(cubby_wait *wait, const struct cby_stat *before, cubby_error **error)
{
    static const struct cby_request linger = {.kind = CBY_REQUEST_LINGER};
    struct cby_stat after;

    if ((wait->flags & CUBBY_SOCKET_LINGER) != 0 &&
        cby_control_send(wait->root, wait->entry, &linger, error) < 0)
        return cby_error_result(error);

    int found = cby_root_find(wait->root, wait->entry, CUBBY_TYPE_SOCKET, &after, error);

    if (found < 0)
        return found;
    /* ext4 reuses inode numbers at once. */
    if (found > 0 && cby_same_inode(before, &after) &&
        before->mtime_nanoseconds == after.mtime_nanoseconds)
        return 0;
    return cby_wait_transient(wait, NOT_ANSWERING);
}

/* Answers as cby_socket_connect does, or with CBY_PENDING. */
static int connect_to_right_server(cubby_wait *wait, cubby_error **error)
{
    struct client_wait *state = cby_wait_state(wait);
    struct cby_start *start = &state->start;
    struct cby_stat file;
    int result =
        has_version(start) ? cby_upgrade_before(wait, &state->upgrade, start->version, error) : 0;

    if (result == 0)
        result = cby_socket_connect_to(wait->root, wait->entry, &start->connection, &file, error);
    if (result == 0 && (wait->flags & CUBBY_SOCKET_ACTIVATE) != 0)
        result = confirm_activated(wait, &file, error);
    if (result == 0 && has_version(start))
        result = cby_upgrade_after(wait, &state->upgrade, error);
    if (result != 0)
        cby_close(&start->connection);
    if (result != CBY_SOCKET_ABSENT)
        state->missing_since = 0;
    return result;
}

/* A socket that is absent though its server is known to have bound it. 0 for any other. */
static int wait_if_missing(cubby_wait *wait, int answer, cubby_error **error)
{
    int missing =
        answer == CBY_SOCKET_ABSENT ? cby_socket_is_served(wait->root, wait->entry, error) : 0;

    if (missing != 0)
        return missing < 0 ? missing : wait_for_missing_socket(wait, error);
    ((struct client_wait *)cby_wait_state(wait))->missing_since = 0;
    return 0;
}

/* 0 unless the server that we started has gone. */
static int read_status(cubby_wait *wait, struct cby_start *start, cubby_error **error)
{
    int result = cby_start_read_status(start, error);

    if (result != CBY_START_AGAIN)
        return result;
    cby_start_forget(start);
    cby_close(&start->connection);
    return cby_wait_transient(wait, NOT_ANSWERING);
}

static int wait_for_start(cubby_wait *wait, cubby_error **error)
{
    struct cby_start *start = &((struct client_wait *)cby_wait_state(wait))->start;
    int result;

    if (!start->is_bound) {
        if ((result = read_status(wait, start, error)) != 0)
            return result;
        if (!start->is_bound)
            return cby_wait_on_borrowed(wait, start->status_fd, STARTING);
        wait->backoff = 0;
    }
    if (start->connection >= 0)
        return 0;

    int answer = connect_to_right_server(wait, error);

    if (answer <= 0 || answer == CBY_PENDING)
        return answer;
    if ((result = read_status(wait, start, error)) == 0)
        result = wait_if_missing(wait, answer, error);
    return result != 0 ? result : cby_wait_backoff(wait, STARTING);
}

static int try_to_start(cubby_wait *wait, struct cby_start *start, cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE];
    cubby_lock *lock;

    cby_name_sibling(entry, wait->entry, CBY_SUFFIX_SERVER);

    int result = cby_lock_try(wait->root, entry, &lock, error);

    if (result == CBY_LOCKDIR_ELSEWHERE)
        return cby_lock_wait_elsewhere(wait, entry, error);
    if (result != 0)
        return result < 0 ? result
                          : cby_wait_backoff(wait, "another process's server does not answer yet");
    result = cby_start_server(start, lock, error);
    if (result == CBY_SOCKET_TAKEN)
        return cby_wait_transient(wait, NOT_ANSWERING);
    return result < 0 ? result : wait_for_start(wait, error);
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    struct client_wait *state = cby_wait_state(wait);

    if (state->start.status_fd >= 0)
        return wait_for_start(wait, error);

    int answer = connect_to_right_server(wait, error);

    if (answer <= 0 || answer == CBY_PENDING)
        return answer;
    if (answer == CBY_SOCKET_BACKLOG_FULL)
        return cby_wait_backoff(wait, "the server's queue is full");

    int missing = wait_if_missing(wait, answer, error);

    if (missing != 0)
        return missing;
    if (state->start.argv != NULL)
        return try_to_start(wait, &state->start, error);
    if (wait->timeout_ms != 0)
        return cby_wait_backoff(wait, NOT_ANSWERING);
    return cby_fail_at(error, answer == CBY_SOCKET_ABSENT ? ENOENT : ECONNREFUSED,
                       CUBBY_REASON_SYSTEM, wait->root->path, wait->entry, NOT_ANSWERING);
}

static struct cby_start *start_of(cubby_wait *wait)
{
    return &((struct client_wait *)cby_wait_state(wait))->start;
}

static void init(cubby_wait *wait)
{
    *start_of(wait) = (struct cby_start){.root = wait->root,
                                         .entry = wait->entry,
                                         .flags = wait->flags,
                                         .status_fd = -1,
                                         .connection = -1};
}

static void stop(cubby_wait *wait, cubby_error **error)
{
    (void)error;
    cby_start_free(start_of(wait));
}

static void drop_result(cubby_wait *wait, cubby_error **error)
{
    (void)error;
    cby_close(&start_of(wait)->connection);
}

static int take_connection(cubby_wait *wait)
{
    int connection = start_of(wait)->connection;

    start_of(wait)->connection = -1;
    return connection;
}

static const struct cby_wait_ops client_ops = {
    .suffix = CBY_SUFFIX_SOCKET,
    .known_flags = CUBBY_SOCKET_ACTIVATE | CUBBY_SOCKET_CLEAR_ENV | CUBBY_SOCKET_LINGER,
    .state_size = sizeof(struct client_wait),
    .init = init,
    .attempt = attempt,
    .stop = stop,
    .drop_result = drop_result,
    .take_connection = take_connection,
};

struct call {
    bool starts; /* tells ensure from connect, which takes no command and no flag */
    cubby_root *root;
    const char *name;
    const char *const *argv;
    uint64_t flags;
    const cubby_options *options;
    int64_t timeout_ms;
};

static int new_wait(struct call call, cubby_wait **wait, cubby_error **error)
{
    const char *key = cby_options_or_defaults(call.options)->server.key;
    char *keyed = NULL;

    if (cby_require(error, wait) < 0)
        return cby_error_result(error);
    *wait = NULL;
    if (key != NULL && cby_name_with_key(call.name, key, &keyed, error) < 0)
        return cby_error_result(error);

    int result = cby_wait_new(wait, &client_ops, call.root, keyed != NULL ? keyed : call.name,
                              call.starts ? call.flags : 0, call.timeout_ms, error);

    free(keyed);
    if (result < 0)
        return result;
    result = call.starts ? cby_start_prepare(start_of(*wait), call.argv, call.options, error)
                         : cby_check_flags(call.flags, 0, error);
    if (result < 0)
        cby_wait_free(wait, error);
    return result;
}

static int connect_blocking(struct call call, int *fd, cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (cby_require(&failure, fd) == 0) {
        if (new_wait(call, &wait, &failure) == 0)
            (void)cby_wait_run(wait, &failure);
        *fd = cubby_wait_take_connection(wait);
        cby_wait_free(&wait, &failure);
    }
    return cby_root_return(call.root, failure, error);
}

static int begin_wait(struct call call, cubby_wait **wait, cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)new_wait(call, wait, &failure);
    return cby_root_return(call.root, failure, error);
}

int cubby_socket_connect(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                         int *fd, cubby_error **error)
{
    return connect_blocking((struct call){false, root, name, NULL, flags, NULL, timeout_ms}, fd,
                            error);
}

int cubby_socket_ensure(cubby_root *root, const char *name, const char *const *argv, uint64_t flags,
                        int64_t timeout_ms, int *fd, cubby_error **error)
{
    return cubby_socket_ensure_with(root, name, argv, flags, NULL, timeout_ms, fd, error);
}

int cubby_socket_ensure_with(cubby_root *root, const char *name, const char *const *argv,
                             uint64_t flags, const cubby_options *options, int64_t timeout_ms,
                             int *fd, cubby_error **error)
{
    return connect_blocking((struct call){true, root, name, argv, flags, options, timeout_ms}, fd,
                            error);
}

int cubby_wait_for_socket(cubby_root *root, const char *name, const char *const *argv,
                          uint64_t flags, int64_t timeout_ms, cubby_wait **wait,
                          cubby_error **error)
{
    return begin_wait((struct call){argv != NULL, root, name, argv, flags, NULL, timeout_ms}, wait,
                      error);
}

int cubby_wait_for_socket_with(cubby_root *root, const char *name, const char *const *argv,
                               uint64_t flags, const cubby_options *options, int64_t timeout_ms,
                               cubby_wait **wait, cubby_error **error)
{
    return begin_wait((struct call){true, root, name, argv, flags, options, timeout_ms}, wait,
                      error);
}
