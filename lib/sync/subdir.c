/* Making, listing and removing such a directory. */
#include "sync/subdir.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "os/stream.h"
#include "root/spelling.h"

#define MOST_RETRIES 16

/* Gives 1, or 0 if it is absent. */
static int open_subdir(const cubby_root *root, const char *entry, int *fd, cubby_error **error)
{
    struct cby_stat status;
    int result;

    *fd = cby_open_owned(root->fd, entry, O_RDONLY | O_DIRECTORY);
    if (*fd < 0)
        return cby_is_gone_errno(errno)
                   ? 0
                   : cby_root_fail_open(root, entry, CUBBY_TYPE_DIRECTORY, "open it", error);
    if (cby_stat_fd(*fd, &status) < 0)
        result =
            cby_is_gone_errno(errno) ? 0 : cby_root_fail_errno(root, entry, "examine it", error);
    else if (cby_root_check_entry(root, entry, &status, CUBBY_TYPE_DIRECTORY, error) < 0)
        result = cby_error_result(error);
    else if ((status.mode & S_IRWXU) != S_IRWXU && cby_chmod_fd(*fd, S_IRWXU) < 0)
        result = cby_root_fail_errno(root, entry, "undo the umask", error);
    else
        result = cby_spelling_check(root->fd, root->path, entry, error);
    if (result <= 0)
        cby_close(fd);
    return result;
}

/* Opening it checks its type and owner, and undoes the umask. */
int cby_subdir_make(const cubby_root *root, const char *entry, cubby_error **error)
{
    int fd;

    if (cby_mkdir_at(root->fd, entry, S_IRWXU) < 0 && errno != EEXIST)
        return cby_root_fail_errno(root, entry, "make it", error);

    int result = open_subdir(root, entry, &fd, error);

    cby_close(&fd);
    return result < 0 ? result : 0;
}

bool cby_subdir_should_retry(const cubby_root *root, const char *entry, int *tries,
                             cubby_error **error)
{
    int fd;

    if (*tries == MOST_RETRIES || !cby_error_ignore(error, EACCES))
        return false;
    ++*tries;

    int result = open_subdir(root, entry, &fd, error);

    cby_close(&fd);
    return result >= 0;
}

int cby_subdir_remove(const cubby_root *root, const char *entry, cubby_error **error)
{
    if (cby_rmdir_at(root->fd, entry) == 0)
        return 1;
    if (errno == ENOTEMPTY || errno == EEXIST || cby_is_gone_errno(errno))
        return 0;
    return cby_root_fail_errno(root, entry, "remove it", error);
}

int cby_subdir_list(const cubby_root *root, const char *entry, cby_subdir_fn *visit, void *context,
                    cubby_error **error)
{
    cby_stream *stream = NULL;
    const char *name;
    int fd, result = open_subdir(root, entry, &fd, error);

    if (result <= 0)
        return result;

    int listed = cby_stream_open(fd, &stream);

    while (listed == 0 && result >= 0 && (listed = cby_stream_next(stream, &name)) == 0 &&
           name != NULL)
        result = visit(context, name, error);
    cby_stream_close(&stream);
    if (listed < 0)
        return cby_is_gone_errno(errno) ? 0 : cby_root_fail_errno(root, entry, "list it", error);
    return result < 0 ? result : 1;
}
