/* Reaching a socket file, however long its path. */
#include "daemon/socket.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "os/rename.h"
#include "os/socket.h"
#include "os/socket_at.h"

#include <stdio.h>
#include <string.h>

static size_t path_length(const cubby_root *root, const char *entry)
{
    return strlen(root->path) + strlen("/") + strlen(entry);
}

static int fail_too_long(const cubby_root *root, const char *entry, cubby_error **error)
{
    return cby_fail_at(error, ENAMETOOLONG, CUBBY_REASON_SYSTEM, root->path, entry,
                       "the path has %zu bytes, but a socket address holds %zu (%zu with its NUL); "
                       "shorten the app or the name, or pick a shorter place with CUBBY_PARENT",
                       path_length(root, entry), CBY_SOCKET_PATH_MAX, CBY_SOCKET_PATH_MAX + 1);
}

/*
 * The real path is preferred, since it needs no /proc and is what ss(8) and getsockname(2) show.
 * Returns 1 if it fits and still leads into the root.
 */
static int real_path(const cubby_root *root, const char *entry,
                     char path[static CBY_SOCKET_PATH_MAX + 1], cubby_error **error)
{
    struct cby_stat opened, named;

    if (snprintf(path, CBY_SOCKET_PATH_MAX + 1, "%s/%s", root->path, entry) >
        (int)CBY_SOCKET_PATH_MAX)
        return 0;
    if (cby_stat_fd(root->fd, &opened) < 0)
        return cby_root_fail_errno(root, "", "examine the root", error);
    if (cby_stat_path(root->path, &named) == 0)
        return cby_same_inode(&opened, &named);
    if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == EACCES || errno == EPERM)
        return 0;
    return cby_root_fail_errno(root, "", "examine the root", error);
}

int cby_socket_check_peer(const cubby_root *root, const char *entry, int fd, cubby_error **error)
{
    uid_t peer;

    if (cby_unix_peer(fd, &peer) < 0)
        return cby_root_fail_errno(root, entry, "tell who is at the other end", error);
    if (peer == root->candidates.user.effective)
        return 0;
    return cby_fail_at(error, EACCES, CUBBY_REASON_PEER, root->path, entry,
                       "the other end is uid %lu, not you (uid %lu)", (unsigned long)peer,
                       (unsigned long)root->candidates.user.effective);
}

static int explain_no_connection(const cubby_root *root, const char *entry, cubby_error **error)
{
    switch (errno) {
    case ENOENT:
        return CBY_SOCKET_ABSENT;
    case ECONNREFUSED:
        return CBY_SOCKET_REFUSES;
    case EAGAIN:
    case EINPROGRESS:
        return CBY_SOCKET_BACKLOG_FULL;
    case ENAMETOOLONG:
        return fail_too_long(root, entry, error);
    default:
        return cby_root_fail_errno(root, entry, "connect", error);
    }
}

/* Whether the server has bound the socket but not yet undone the umask on it. */
static bool is_mode_unset(const struct cby_stat *status)
{
    return (status->mode & S_IWUSR) == 0;
}

int cby_socket_connect_to(const cubby_root *root, const char *entry, int *fd,
                          struct cby_stat *status, cubby_error **error)
{
    char path[CBY_SOCKET_PATH_MAX + 1];
    int result = cby_root_find(root, entry, CUBBY_TYPE_SOCKET, status, error);

    *fd = -1;
    if (result <= 0)
        return result < 0 ? result : CBY_SOCKET_ABSENT;
    if (is_mode_unset(status) && cby_chmod_at(root->fd, entry, 0600) < 0 && errno != ENOENT)
        return cby_root_fail_errno(root, entry, "set the socket's mode", error);
    if ((result = real_path(root, entry, path, error)) < 0)
        return result;
    *fd = result > 0 ? cby_unix_connect(path) : cby_unix_connect_at(root->fd, entry);
    if (*fd < 0)
        return explain_no_connection(root, entry, error);
    result = cby_socket_check_peer(root, entry, *fd, error);
    if (result == 0 && cby_set_blocking(*fd, true) < 0)
        result = cby_root_fail_errno(root, entry, "prepare the connection", error);
    if (result < 0)
        cby_close(fd);
    return result;
}

int cby_socket_connect(const cubby_root *root, const char *entry, int *fd, cubby_error **error)
{
    struct cby_stat status;

    return cby_socket_connect_to(root, entry, fd, &status, error);
}

int cby_socket_probe(const cubby_root *root, const char *entry, cubby_error **error)
{
    int fd;
    int result = cby_socket_connect(root, entry, &fd, error);

    cby_close(&fd);
    return result == 0 || result == CBY_SOCKET_BACKLOG_FULL ? CBY_SOCKET_TAKEN : result;
}

int cby_socket_is_served(const cubby_root *root, const char *entry, cubby_error **error)
{
    char lock[CBY_ENTRY_SIZE];

    cby_name_sibling(lock, entry, CBY_SUFFIX_SERVER);
    return cby_root_byte_is_locked(root, lock, CBY_BYTE_IN_USE, error);
}

int cby_socket_remove_stale(const cubby_root *root, const char *entry, cubby_error **error)
{
    int result = cby_socket_probe(root, entry, error);

    if (result == CBY_SOCKET_REFUSES)
        return cby_root_remove(root, entry, CUBBY_TYPE_SOCKET, error);
    return result == CBY_SOCKET_ABSENT ? 0 : result;
}

/*
 * A link would never replace, but gVisor cannot link a socket, and on 9p nobody could connect to
 * the link. Where no rename refuses to replace, the lock keeps other servers from the name.
 */
static int move_into_root(int dir, const cubby_root *root, const char *entry)
{
    struct cby_stat status;

    if (cby_rename_exclusive(dir, CBY_STAGING, root->fd, entry) == 0)
        return 0;
    if (errno != ENOSYS && errno != EINVAL && errno != ENOTSUP)
        return -1;
    if (cby_stat_at(root->fd, entry, &status) == 0)
        errno = EEXIST;
    return errno == ENOENT ? cby_rename_at(dir, CBY_STAGING, root->fd, entry) : -1;
}

/* For a name that alone is too long, the socket is bound inside the lock and then moved. */
static int bind_and_move(const cubby_root *root, const char *entry)
{
    char lock[CBY_ENTRY_SIZE];
    int fd = -1;

    cby_name_sibling(lock, entry, CBY_SUFFIX_SERVER);

    int dir = cby_open_owned(root->fd, lock, O_RDONLY | O_DIRECTORY);

    if (dir < 0)
        return -1;
    if (cby_unlink_at(dir, CBY_STAGING) == 0 || errno == ENOENT)
        fd = cby_unix_bind_at(dir, CBY_STAGING);
    if (fd >= 0 && move_into_root(dir, root, entry) < 0)
        cby_close(&fd);
    cby_close(&dir);
    return fd;
}

int cby_socket_bind(const cubby_root *root, const char *entry, int *fd, cubby_error **error)
{
    char path[CBY_SOCKET_PATH_MAX + 1];
    int result = real_path(root, entry, path, error);

    *fd = -1;
    if (result < 0)
        return result;
    *fd = result > 0 ? cby_unix_bind(path) : cby_unix_bind_at(root->fd, entry);
    if (*fd < 0 && errno == ENAMETOOLONG && CBY_CONNECTS_TO_ANY_NAME)
        *fd = bind_and_move(root, entry);
    if (*fd < 0 && (errno == EADDRINUSE || errno == EEXIST))
        return CBY_SOCKET_TAKEN;
    if (*fd < 0)
        return errno == ENAMETOOLONG ? fail_too_long(root, entry, error)
                                     : cby_root_fail_errno(root, entry, "bind the socket", error);
    /* This chmod goes through the root's descriptor, so it also proves that the socket is there. */
    if (cby_chmod_at(root->fd, entry, 0600) == 0 && cby_unix_listen(*fd) == 0)
        return 0;
    result = cby_root_fail_errno(root, entry, "listen", error);
    (void)cby_unlink_at(root->fd, entry);
    cby_close(fd);
    return result;
}

static int socket_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE];

    *path = NULL;
    if (cby_root_locate(root, name, CBY_SUFFIX_SOCKET, CUBBY_TYPE_SOCKET, entry, error) < 0)
        return cby_error_result(error);
    if (path_length(root, entry) > CBY_SOCKET_PATH_MAX)
        return fail_too_long(root, entry, error);
    return cby_root_entry_path(root, entry, path, error);
}

int cubby_socket_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, path) == 0)
        (void)socket_path(root, name, path, &failure);
    return cby_root_return(root, failure, error);
}
