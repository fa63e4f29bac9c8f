/* Private files in the root, named or nameless. */
#include "base/layout.h"
#include "fs/writer.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/nameless.h"
#include "os/random.h"
#include "os/stat.h"
#include "os/temp_dir.h"
#include "resolve/dir.h"
#include "root/entry.h"
#include "root/name.h"
#include "root/root.h"

static int undo_umask(int fd)
{
    if (fd >= 0 && cby_chmod_fd(fd, 0600) < 0)
        cby_close(&fd);
    return fd;
}

/*
 * Without O_TMPFILE the file has a name for a moment, of the kind that cubby_root_clean collects.
 * Its mode is set first, because 9p cannot change a file that has no name.
 */
static int create_nameless(int directory)
{
    char name[CBY_RANDOM_NAME_SIZE];
    int fd = cby_open_nameless(directory, O_EXCL, 0600);

    if (fd >= 0 || errno != ENOSYS)
        return undo_umask(fd);
    cby_temporary_name(name);
    fd = cby_open_at(directory, name, O_CREAT | O_EXCL | O_RDWR, 0600);
    if (fd < 0)
        return -1;
    fd = undo_umask(fd);

    int code = errno;

    if (cby_unlink_at(directory, name) < 0 && errno != ENOENT)
        cby_close(&fd);
    else
        errno = code;
    return fd;
}

static int open_nameless(const cubby_root *root, int *fd, cubby_error **error)
{
    *fd = -1;
    if (cby_require(error, root) < 0 || cby_root_check(root, error) < 0)
        return cby_error_result(error);
    *fd = create_nameless(root->fd);
    return *fd >= 0 ? 0 : cby_root_fail_errno(root, "", "make a nameless file", error);
}

int cubby_spill_open(cubby_root *root, int *fd, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, fd) == 0)
        (void)open_nameless(root, fd, &failure);
    return cby_root_return(root, failure, error);
}

static int begin(const cubby_root *root, const char *name, cubby_writer **writer,
                 cubby_error **error)
{
    char entry[CBY_ENTRY_SIZE];
    cubby_dir *dir;

    *writer = NULL;
    if (cby_root_locate(root, name, CBY_SUFFIX_SPILL, CUBBY_TYPE_FILE, entry, error) < 0 ||
        cby_dir_adopt(root->fd, root->path, &root->reporter, &dir, error) < 0)
        return cby_error_result(error);

    int result = cubby_writer_open(dir, entry, 0, 0600, writer, error);

    cubby_dir_close(&dir);
    if (result == 0 && cby_keep_from_cleaner(cby_writer_fd(*writer)) < 0) {
        result = cby_root_fail_errno(root, entry, "set its access time", error);
        cubby_writer_abort(writer);
    }
    return result;
}

int cubby_spill_begin(cubby_root *root, const char *name, cubby_writer **writer,
                      cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, writer) == 0)
        (void)begin(root, name, writer, &failure);
    return cby_root_return(root, failure, error);
}

int cubby_spill_path(cubby_root *root, const char *name, char **path, cubby_error **error)
{
    cubby_error *failure = NULL;
    char entry[CBY_ENTRY_SIZE];

    if (cby_require(&failure, path) == 0) {
        *path = NULL;
        if (cby_root_locate(root, name, CBY_SUFFIX_SPILL, CUBBY_TYPE_FILE, entry, &failure) == 0)
            (void)cby_root_entry_path(root, entry, path, &failure);
    }
    return cby_root_return(root, failure, error);
}

int cubby_spill_remove(cubby_root *root, const char *name, cubby_error **error)
{
    cubby_error *failure = NULL;
    char entry[CBY_ENTRY_SIZE];

    if (cby_require(&failure, root) == 0 &&
        cby_name_entry(entry, name, CBY_SUFFIX_SPILL, &failure) == 0)
        (void)cby_root_remove(root, entry, CUBBY_TYPE_FILE, &failure);
    return cby_root_return(root, failure, error);
}
