/* Entries directly in a root: telling "absent" from "wrong" and from "the root is gone". */
#include "root/entry.h"

#include "base/path.h"
#include "os/byte_lock.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/in_use.h"
#include "os/owned.h"
#include "os/random.h"
#include "root/announce.h"
#include "root/spelling.h"

#include <stdio.h>

/* The caller is told to open the root again, and must not then be warned of this handle. */
static int fail_stale(const cubby_root *root, cubby_error **error)
{
    cby_announcement_withdraw(root);
    return cby_fail(error, ESTALE, CUBBY_REASON_STALE, root->path,
                    "the root was removed, perhaps at logout or by a cleaner; open it again, and "
                    "use scope boot for what must outlive a login");
}

int cby_root_check(const cubby_root *root, cubby_error **error)
{
    struct cby_stat opened, named;

    if (cby_stat_fd(root->fd, &opened) < 0)
        return cby_is_gone_errno(errno) ? fail_stale(root, error)
                                        : cby_fail(error, errno, CUBBY_REASON_SYSTEM, root->path,
                                                   "cannot examine the root");
    if (opened.links == 0)
        return fail_stale(root, error);
    if (CBY_LINKS_PROVE_DIRECTORY && opened.links > 1)
        return 0;
    /* This file system does not count a directory's links, so only the name can tell. */
    if (cby_stat_path(root->path, &named) == 0)
        return cby_same_inode(&opened, &named) ? 0 : fail_stale(root, error);
    if (errno == ENOENT)
        return fail_stale(root, error);
    return cby_fail(error, errno, CUBBY_REASON_SYSTEM, root->path, "cannot examine the root");
}

int cby_root_fail_errno(const cubby_root *root, const char *entry, const char *doing,
                        cubby_error **error)
{
    int code = errno;

    if ((cby_is_gone_errno(code) || code == EPERM) && cby_root_check(root, error) < 0)
        return cby_error_result(error);
    return cby_fail_at(error, code, CUBBY_REASON_SYSTEM, root->path, entry, "cannot %s", doing);
}

int cby_root_check_entry(const cubby_root *root, const char *entry, const struct cby_stat *status,
                         cubby_type type, cubby_error **error)
{
    unsigned long owner = status->uid, you = root->candidates.user.effective;

    if (status->type != type)
        return cby_fail_at(error, EACCES, CUBBY_REASON_SQUATTED, root->path, entry,
                           "%s stands where %s belongs; remove it", cby_type_name(status->type),
                           cby_type_name(type));
    if (owner != you)
        return cby_fail_at(error, EACCES, CUBBY_REASON_SQUATTED, root->path, entry,
                           "owned by uid %lu, not by you (uid %lu); have its owner remove it",
                           owner, you);
    return 0;
}

int cby_root_fail_open(const cubby_root *root, const char *entry, cubby_type type,
                       const char *doing, cubby_error **error)
{
    int code = errno;
    struct cby_stat status;

    if (cby_stat_at(root->fd, entry, &status) == 0 &&
        cby_root_check_entry(root, entry, &status, type, error) < 0)
        return cby_error_result(error);
    errno = code;
    return cby_root_fail_errno(root, entry, doing, error);
}

int cby_root_find(const cubby_root *root, const char *entry, cubby_type type,
                  struct cby_stat *status, cubby_error **error)
{
    if (cby_stat_at(root->fd, entry, status) == 0)
        return cby_root_check_entry(root, entry, status, type, error) < 0
                   ? cby_error_result(error)
                   : cby_spelling_check(root->fd, root->path, entry, error);
    return cby_is_gone_errno(errno) ? cby_root_check(root, error)
                                    : cby_root_fail_errno(root, entry, "examine it", error);
}

int cby_root_locate(const cubby_root *root, const char *name, const char *suffix, cubby_type type,
                    char entry[static CBY_ENTRY_SIZE], cubby_error **error)
{
    struct cby_stat status;

    if (cby_require(error, root) < 0 || cby_name_entry(entry, name, suffix, error) < 0 ||
        cby_root_find(root, entry, type, &status, error) < 0)
        return cby_error_result(error);
    return 0;
}

int cby_root_remove(const cubby_root *root, const char *entry, cubby_type type, cubby_error **error)
{
    struct cby_stat status;
    int found = cby_root_find(root, entry, type, &status, error);

    if (found <= 0)
        return found;
    if (cby_unlink_at(root->fd, entry) == 0)
        return 0;
    return cby_is_gone_errno(errno) ? cby_root_check(root, error)
                                    : cby_root_fail_errno(root, entry, "remove it", error);
}

int cby_root_unlink_open(const cubby_root *root, int dir, const char *name)
{
    char temporary[CBY_RANDOM_NAME_SIZE];

    if (root->volume.kind != CBY_VOLUME_NETWORK)
        return cby_unlink_at(dir, name);
    cby_temporary_name(temporary);
    if (cby_rename_at(dir, name, root->fd, temporary) < 0)
        return -1;
    /* Ignore ENOENT: a cleaner found the temporary first. */
    return cby_unlink_at(root->fd, temporary) == 0 || errno == ENOENT ? 0 : -1;
}

int cby_root_move_aside(const cubby_root *root, const char *entry,
                        char temporary[static CBY_RANDOM_NAME_SIZE])
{

    cby_temporary_name(temporary);
    return cby_rename_at(root->fd, entry, root->fd, temporary);
}

/* With no byte, it tests for cby_in_use_set. */
static int test_directory(const cubby_root *root, const char *entry, const int64_t *byte,
                          cubby_error **error)
{
    int fd = cby_open_owned(root->fd, entry, O_RDONLY | O_DIRECTORY);

    if (fd < 0)
        return cby_is_gone_errno(errno)
                   ? 0
                   : cby_root_fail_open(root, entry, CUBBY_TYPE_DIRECTORY, "open it", error);

    int spelled = cby_spelling_check(root->fd, root->path, entry, error);

    if (spelled <= 0) {
        cby_close(&fd);
        return spelled;
    }

    int found = byte != NULL ? cby_byte_lock_test(fd, *byte) : cby_in_use_test(root->fd, fd);

    cby_close(&fd);
    return found < 0 ? cby_root_fail_errno(root, entry, "tell whether it is in use", error) : found;
}

int cby_root_byte_is_locked(const cubby_root *root, const char *entry, int64_t byte,
                            cubby_error **error)
{
    return test_directory(root, entry, &byte, error);
}

int cby_root_is_in_use(const cubby_root *root, const char *entry, cubby_error **error)
{
    return test_directory(root, entry, NULL, error);
}

int cby_root_entry_path(const cubby_root *root, const char *entry, char **path, cubby_error **error)
{
    if (asprintf(path, "%s/%s", root->path, entry) < 0) {
        *path = NULL;
        return cby_fail_memory(error);
    }
    cby_path_export(*path);
    return 0;
}
