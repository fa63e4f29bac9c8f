/* Connecting to a name's server: waiting for it, or starting it. */
#include "base/layout.h"
#include "daemon/socket.h"
#include "daemon/start.h"
#include "os/clock.h"
#include "os/fd.h"
#include "root/name.h"
#include "root/root.h"
#include "sync/lock.h"
#include "sync/lock_wait.h"
#include "sync/lockdir.h"
#include "sync/wait.h"

#include <stdlib.h>
#include <string.h>

#define NOT_ANSWERING "no server answers"
#define STARTING "the server was started, but does not answer yet"

/* A server that is shutting down may unlink its socket this long before it ends. */
#define SHUTDOWN_TIME (2 * CBY_SECOND)

struct client_wait {
    struct cby_start start; /* its argv is NULL for a wait that only connects */
    int64_t missing_since;  /* when a live server's socket was first found gone, or 0 */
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
                           "which 'cubby status' names, and start it again");
    return cby_wait_transient(wait, NOT_ANSWERING);
}

static int wait_for_start(cubby_wait *wait, cubby_error **error)
{
    struct client_wait *state = cby_wait_state(wait);
    struct cby_start *start = &state->start;

    if (!start->is_bound) {
        if (cby_start_read_status(start, error) < 0)
            return cby_error_result(error);
        if (!start->is_bound)
            return cby_wait_on_borrowed(wait, start->status_fd, STARTING);
        wait->backoff = 0;
    }
    if (start->connection >= 0)
        return 0;

    int result = cby_socket_connect(wait->root, wait->entry, &start->connection, error);

    if (result <= 0)
        return result;
    if (cby_start_read_status(start, error) < 0)
        return cby_error_result(error);
    if (result == CBY_SOCKET_ABSENT)
        return wait_for_missing_socket(wait, error);
    state->missing_since = 0;
    return cby_wait_backoff(wait, STARTING);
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

    int answer = cby_socket_connect(wait->root, wait->entry, &state->start.connection, error);

    if (answer <= 0)
        return answer;
    if (answer == CBY_SOCKET_BACKLOG_FULL)
        return cby_wait_backoff(wait, "the server's queue is full");

    int missing =
        answer == CBY_SOCKET_ABSENT ? cby_socket_is_served(wait->root, wait->entry, error) : 0;

    if (missing != 0)
        return missing < 0 ? missing : wait_for_missing_socket(wait, error);
    state->missing_since = 0;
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
                                         .activate = (wait->flags & CUBBY_SOCKET_ACTIVATE) != 0,
                                         .status_fd = -1,
                                         .connection = -1};
}

static void stop(cubby_wait *wait, cubby_error **error)
{
    struct cby_start *start = start_of(wait);

    (void)error;
    cby_close(&start->status_fd);
    free(start->argv);
    start->argv = NULL;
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
    .known_flags = CUBBY_SOCKET_ACTIVATE,
    .state_size = sizeof(struct client_wait),
    .init = init,
    .attempt = attempt,
    .stop = stop,
    .drop_result = drop_result,
    .take_connection = take_connection,
};

/* The pointers and the strings share one allocation. */
static int copy_arguments(struct cby_start *start, const char *const *argv, cubby_error **error)
{
    size_t count = 0, size = sizeof(char *);

    if (argv == NULL || argv[0] == NULL)
        return cby_fail_invalid(error, "the server's command is empty");
    for (; argv[count] != NULL; count++)
        size += sizeof(char *) + strlen(argv[count]) + 1;
    start->argv = malloc(size);
    if (start->argv == NULL)
        return cby_fail_memory(error);

    char *text = (char *)(start->argv + count + 1);

    for (size_t i = 0; i < count; i++) {
        start->argv[i] = text;
        text = stpcpy(text, argv[i]) + 1;
    }
    start->argv[count] = NULL;
    return 0;
}

/* starts tells ensure from connect, which takes no command and no flag. */
static int new_wait(bool starts, cubby_root *root, const char *name, const char *const *argv,
                    uint64_t flags, int64_t timeout_ms, cubby_wait **wait, cubby_error **error)
{
    if (cby_wait_new(wait, &client_ops, root, name, starts ? flags : 0, timeout_ms, error) < 0)
        return cby_error_result(error);

    int result =
        starts ? copy_arguments(start_of(*wait), argv, error) : cby_check_flags(flags, 0, error);

    if (result < 0)
        cby_wait_free(wait, error);
    return result;
}

static int connect_blocking(bool starts, cubby_root *root, const char *name,
                            const char *const *argv, uint64_t flags, int64_t timeout_ms, int *fd,
                            cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait *wait;

    if (cby_require(&failure, fd) == 0) {
        if (new_wait(starts, root, name, argv, flags, timeout_ms, &wait, &failure) == 0)
            (void)cby_wait_run(wait, &failure);
        *fd = cubby_wait_take_connection(wait);
        cby_wait_free(&wait, &failure);
    }
    return cby_root_return(root, failure, error);
}

int cubby_socket_connect(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                         int *fd, cubby_error **error)
{
    return connect_blocking(false, root, name, NULL, flags, timeout_ms, fd, error);
}

int cubby_socket_ensure(cubby_root *root, const char *name, const char *const *argv, uint64_t flags,
                        int64_t timeout_ms, int *fd, cubby_error **error)
{
    return connect_blocking(true, root, name, argv, flags, timeout_ms, fd, error);
}

int cubby_wait_for_socket(cubby_root *root, const char *name, const char *const *argv,
                          uint64_t flags, int64_t timeout_ms, cubby_wait **wait,
                          cubby_error **error)
{
    cubby_error *failure = NULL;

    (void)new_wait(argv != NULL, root, name, argv, flags, timeout_ms, wait, &failure);
    return cby_root_return(root, failure, error);
}
