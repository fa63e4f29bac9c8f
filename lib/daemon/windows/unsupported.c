/* Sockets and daemons are not ported to Windows, so each of their calls fails with ENOTSUP. */
#include "daemon/control.h"
#include "daemon/log.h"
#include "daemon/socket.h"

#define SENTENCE "cubby has no sockets or daemons on Windows"

/* Ends a public call. root may be NULL. */
static int refuse(const cubby_root *root, cubby_error **error)
{
    cubby_error *failure = NULL;

    cby_error_set(&failure, ENOTSUP, CUBBY_REASON_SYSTEM, NULL, SENTENCE);
    return cby_root_return(root, failure, error);
}

static int refuse_path(const cubby_root *root, char **path, cubby_error **error)
{
    if (path != NULL)
        *path = NULL;
    return refuse(root, error);
}

static int refuse_connection(const cubby_root *root, int *fd, cubby_error **error)
{
    if (fd != NULL)
        *fd = -1;
    return refuse(root, error);
}

static int refuse_wait(const cubby_root *root, cubby_wait **wait, cubby_error **error)
{
    if (wait != NULL)
        *wait = NULL;
    return refuse(root, error);
}

static int refuse_entry(const cubby_root *root, const char *entry, cubby_error **error)
{
    return cby_fail_at(error, ENOTSUP, CUBBY_REASON_SYSTEM, root->path, entry, SENTENCE);
}

/* Every function below keeps the signature that it has on other systems. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

int cubby_socket_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    return refuse_path(root, path, error);
}

int cubby_socket_log_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    return refuse_path(root, path, error);
}

int cubby_socket_listen(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                        cubby_server **server, cubby_error **error)
{
    if (server != NULL)
        *server = NULL;
    return refuse(root, error);
}

int cubby_socket_connect(cubby_root *root, const char *name, uint64_t flags, int64_t timeout_ms,
                         int *fd, cubby_error **error)
{
    return refuse_connection(root, fd, error);
}

int cubby_socket_ensure(cubby_root *root, const char *name, const char *const *argv, uint64_t flags,
                        int64_t timeout_ms, int *fd, cubby_error **error)
{
    return refuse_connection(root, fd, error);
}

int cubby_socket_ensure_with(cubby_root *root, const char *name, const char *const *argv,
                             uint64_t flags, const cubby_options *options, int64_t timeout_ms,
                             int *fd, cubby_error **error)
{
    return refuse_connection(root, fd, error);
}

int cubby_socket_stop(cubby_root *root, const char *name, int64_t grace_ms, int64_t timeout_ms,
                      cubby_error **error)
{
    return refuse(root, error);
}

int cubby_wait_for_socket(cubby_root *root, const char *name, const char *const *argv,
                          uint64_t flags, int64_t timeout_ms, cubby_wait **wait,
                          cubby_error **error)
{
    return refuse_wait(root, wait, error);
}

int cubby_wait_for_socket_with(cubby_root *root, const char *name, const char *const *argv,
                               uint64_t flags, const cubby_options *options, int64_t timeout_ms,
                               cubby_wait **wait, cubby_error **error)
{
    return refuse_wait(root, wait, error);
}

int cubby_wait_for_stop(cubby_root *root, const char *name, int64_t grace_ms, int64_t timeout_ms,
                        cubby_wait **wait, cubby_error **error)
{
    return refuse_wait(root, wait, error);
}

/* No process is ever started as a supervisor, so this returns, as it does in any other process. */
void cubby_supervise(int argc, char **argv)
{
}

int cubby_server_fd(const cubby_server *server)
{
    return -1;
}

int cubby_server_accept(cubby_server *server, int64_t timeout_ms, int *fd, cubby_error **error)
{
    return refuse_connection(NULL, fd, error);
}

int cubby_server_drain(cubby_server *server, cubby_error **error)
{
    return refuse(NULL, error);
}

/* Like every call that ends a handle, it accepts NULL, which is all that listen gives here. */
int cubby_server_close(cubby_server **server, cubby_error **error)
{
    if (server == NULL || *server == NULL)
        return 0;
    *server = NULL;
    return refuse(NULL, error);
}

/* The rest is for lib/inspect, should something else have put a server's entries in a root. */

int cby_socket_is_served(const cubby_root *root, const char *entry, cubby_error **error)
{
    return refuse_entry(root, entry, error);
}

int cby_socket_probe(const cubby_root *root, const char *entry, cubby_error **error)
{
    return refuse_entry(root, entry, error);
}

int cby_socket_remove_stale(const cubby_root *root, const char *entry, cubby_error **error)
{
    return refuse_entry(root, entry, error);
}

int cby_control_remove(const cubby_root *root, const char *sibling, cubby_error **error)
{
    return refuse_entry(root, sibling, error);
}

int cby_record_read_live(const cubby_root *root, const char *sibling, struct cby_record *record,
                         cubby_error **error)
{
    return refuse_entry(root, sibling, error);
}

/* Only a supervisor writes an ending, so no log has one. */
int cby_log_read_ending(const cubby_root *root, const char *sibling, struct cby_ending *ending,
                        cubby_error **error)
{
    return 0;
}

/* NOLINTEND(misc-unused-parameters) */
