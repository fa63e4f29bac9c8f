/* Connecting to a name's server: waiting for it, or starting it. */
#include "base/layout.h"
#include "daemon/socket.h"
#include "daemon/start.h"
#include "daemon/supervisor.h"
#include "os/clock.h"
#include "root/name.h"
#include "root/root.h"
#include "sync/lock.h"
#include "sync/wait.h"

#include <stdlib.h>
#include <string.h>

#define NOT_ANSWERING "no server answers"
#define STARTING "the server was started, but does not answer yet"

/* A server that is shutting down may unlink its socket this long before it ends. */
#define SHUTDOWN_TIME (2 * CBY_SECOND)

/* One sight proves nothing: the server may have bound the socket just after we looked. */
static int wait_for_missing_socket(cubby_wait *wait, cubby_error **error)
{
    int64_t now = cby_now();

    if (wait->missing_since == 0)
        wait->missing_since = now;
    else if (now - wait->missing_since > SHUTDOWN_TIME || cby_wait_is_late(wait))
        return cby_fail_at(error, ESTALE, CUBBY_REASON_STALE, wait->root->path, wait->entry,
                           "the socket was deleted while its server still runs; stop that server, "
                           "which 'cubby status' names, and start it again");
    return cby_wait_transient(wait, NOT_ANSWERING);
}

static int wait_for_start(cubby_wait *wait, cubby_error **error)
{
    if (!wait->is_bound && cby_start_read_status(wait, error) < 0)
        return cby_error_result(error);
    if (!wait->is_bound)
        return cby_wait_on(wait, wait->kept_fd, STARTING);
    if (wait->connection >= 0)
        return 0;

    int result = cby_socket_connect(wait->root, wait->entry, &wait->connection, error);

    if (result <= 0)
        return result;
    if (cby_start_read_status(wait, error) < 0)
        return cby_error_result(error);
    if (result == CBY_SOCKET_ABSENT)
        return wait_for_missing_socket(wait, error);
    wait->missing_since = 0;
    return cby_wait_backoff(wait, STARTING);
}

static int start(cubby_wait *wait, cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];

    cby_name_sibling(lock, wait->entry, CBY_SUFFIX_SERVER);

    int result = cby_lock_try(wait, lock, error);

    if (result == 0)
        result = cby_launch(wait, error);
    if (result == 0)
        return wait_for_start(wait, error);
    if (result == CBY_SOCKET_TAKEN)
        return cby_wait_transient(wait, NOT_ANSWERING);
    return result < 0 ? result
                      : cby_wait_backoff(wait, "another process's server does not answer yet");
}

static int attempt(cubby_wait *wait, cubby_error **error)
{
    if (wait->kept_fd >= 0)
        return wait_for_start(wait, error);

    int answer = cby_socket_connect(wait->root, wait->entry, &wait->connection, error);

    if (answer <= 0)
        return answer;
    if (answer == CBY_SOCKET_BACKLOG_FULL)
        return cby_wait_backoff(wait, "the server's queue is full");

    int missing =
        answer == CBY_SOCKET_ABSENT ? cby_socket_is_served(wait->root, wait->entry, error) : 0;

    if (missing != 0)
        return missing < 0 ? missing : wait_for_missing_socket(wait, error);
    wait->missing_since = 0;
    if (wait->argv != NULL)
        return start(wait, error);
    if (wait->timeout_ms != 0)
        return cby_wait_backoff(wait, NOT_ANSWERING);
    return cby_fail_at(error, answer == CBY_SOCKET_ABSENT ? ENOENT : ECONNREFUSED,
                       CUBBY_REASON_SYSTEM, wait->root->path, wait->entry, NOT_ANSWERING);
}

static const struct cby_wait_ops connect_ops = {CBY_SUFFIX_SOCKET, 0, attempt};
static const struct cby_wait_ops ensure_ops = {CBY_SUFFIX_SOCKET, CUBBY_SOCKET_ACTIVATE, attempt};

/* The pointers and the strings share one allocation. */
static int copy_arguments(cubby_wait *wait, const char *const *argv, cubby_error **error)
{
    size_t count = 0, size = sizeof(char *);

    if (argv == NULL || argv[0] == NULL)
        return cby_fail_invalid(error, "the server's command is empty");
    for (; argv[count] != NULL; count++)
        size += sizeof(char *) + strlen(argv[count]) + 1;
    wait->argv = malloc(size);
    if (wait->argv == NULL)
        return cby_fail_memory(error);

    char *text = (char *)(wait->argv + count + 1);

    for (size_t i = 0; i < count; i++) {
        wait->argv[i] = text;
        text = stpcpy(text, argv[i]) + 1;
    }
    wait->argv[count] = NULL;
    return 0;
}

static int await_server(const struct cby_wait_ops *ops, cubby_root *root, const char *name,
                        const char *const *argv, uint64_t flags, int64_t timeout_ms, int *fd,
                        cubby_error **error)
{
    cubby_error *failure = NULL;
    cubby_wait wait;

    if (cby_require(&failure, fd) == 0) {
        if (cby_wait_init(&wait, ops, root, name, flags, timeout_ms, &failure) == 0 &&
            (ops == &connect_ops || copy_arguments(&wait, argv, &failure) == 0))
            (void)cby_wait_run(&wait, &failure);
        *fd = cubby_wait_take_connection(&wait);
        cby_wait_end(&wait, &failure);
    }
    return cby_root_return(root, failure, error);
}

int cubby_socket_connect(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                         int *fd, cubby_error **error)
{
    return await_server(&connect_ops, root, name, NULL, flags, timeout_ms, fd, error);
}

int cubby_socket_ensure(cubby_root *root, const char *name, const char *const *argv, uint64_t flags,
                        int64_t timeout_ms, int *fd, cubby_error **error)
{
    return await_server(&ensure_ops, root, name, argv, flags, timeout_ms, fd, error);
}

int cubby_wait_for_socket(cubby_root *root, const char *name, const char *const *argv,
                          uint64_t flags, int64_t timeout_ms, cubby_wait **wait,
                          cubby_error **error)
{
    const struct cby_wait_ops *ops = argv != NULL ? &ensure_ops : &connect_ops;
    cubby_error *failure = NULL;

    if (cby_wait_new(wait, ops, root, name, flags, timeout_ms, &failure) == 0 && argv != NULL &&
        copy_arguments(*wait, argv, &failure) < 0)
        cubby_wait_close(wait);
    return cby_root_return(root, failure, error);
}
