/* Performs one operation of a cubby_dir, and sums up its answer. */
#include "support/fs_operations.h"

#include "os/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const fs_operation_names[FS_OPERATION_COUNT] = {
    "open",  "read",           "stat",        "readlink",  "list",     "sub",
    "find",  "copy from",      "keep from",   "create",    "truncate", "write",
    "edit",  "write in place", "chmod",       "mkdir",     "mkdir -p", "unlink",
    "rmdir", "remove tree",    "rename from", "rename to", "copy to",  "keep to",
};

static int open_file(cubby_dir *dir, const char *path, uint64_t flags, char *seen,
                     cubby_error **error)
{
    int fd;
    int result = cubby_file_open(dir, path, flags | CUBBY_OPEN_READ, 0, &fd, error);

    if (result < 0)
        return result;

    ssize_t got = read(fd, seen, FS_SEEN_SIZE - 1);

    seen[got > 0 ? got : 0] = '\0';
    return close(fd);
}

/* Takes over answer. */
static int keep(int result, char *answer, char *seen)
{
    if (result == 0)
        (void)snprintf(seen, FS_SEEN_SIZE, "%s", answer);
    free(answer);
    return result;
}

static int read_file(cubby_dir *dir, const char *path, char *seen, cubby_error **error)
{
    void *data;
    size_t size;
    int result = cubby_file_read(dir, path, 4096, NULL, &data, &size, error);

    return keep(result, data, seen);
}

static int read_link(cubby_dir *dir, const char *path, char *seen, cubby_error **error)
{
    char *target;
    int result = cubby_dir_readlink(dir, path, &target, error);

    return keep(result, target, seen);
}

static int describe(cubby_dir *dir, const char *path, char *seen, cubby_error **error)
{
    cubby_stat status;
    int result = cubby_dir_stat(dir, path, &status, error);

    if (result == 0)
        (void)snprintf(seen, FS_SEEN_SIZE, "type %u mode %o", status.type, status.mode);
    return result;
}

/* The count and the last name in byte order, which do not depend on the order of listing. */
static int list(cubby_dir *dir, const char *path, bool whole_tree, char *seen, cubby_error **error)
{
    char last[FS_SEEN_SIZE / 2] = "";
    cubby_list *names;
    cubby_stat status;
    const char *name;
    int count = 0;
    int result = whole_tree ? cubby_list_find(dir, path, "[!.]*", 0, &names, error)
                            : cubby_list_open(dir, path, &names, error);

    while (result == 0 && (result = cubby_list_next(names, &name, &status, error)) == 0 &&
           name != NULL) {
        const char *slash = strrchr(name, '/');

        count++;
        name = slash != NULL ? slash + 1 : name;
        if (strcmp(name, last) > 0)
            (void)snprintf(last, sizeof(last), "%s", name);
    }
    if (result == 0)
        (void)snprintf(seen, FS_SEEN_SIZE, "%d up to %s", count, last);
    cubby_list_close(&names);
    return result;
}

static int list_sub(cubby_dir *dir, const char *path, char *seen, cubby_error **error)
{
    cubby_dir *sub;
    int result = cubby_dir_open_sub(dir, path, &sub, error);

    if (result == 0)
        result = list(sub, ".", false, seen, error);
    cubby_dir_close(&sub);
    return result;
}

static int keep_all(cubby_dir *dir, const char *source, const char *destination,
                    cubby_error **error)
{
    uint64_t flags = CUBBY_COPY_SKIP_UNSAFE | CUBBY_COPY_SKIP_UNREADABLE | CUBBY_COPY_KEEP_LINKS |
                     CUBBY_COPY_KEEP_TIMES | CUBBY_COPY_ALLOW_HARDLINKS | CUBBY_COPY_NO_SYNC;
    cubby_options *options;
    int result = cubby_options_new(&options, error);

    if (!CBY_WINDOWS)
        cubby_options_set_owner(options, geteuid(), getegid());
    if (result == 0)
        result = cubby_dir_copy(dir, source, dir, destination, flags, options, error);
    cubby_options_free(&options);
    return result;
}

static int write_with(cubby_dir *dir, const char *path, uint64_t flags, cubby_error **error)
{
    return cubby_file_write(dir, path, flags | CUBBY_WRITE_NO_SYNC, 0, "written", 7, error);
}

int fs_perform(enum fs_operation operation, cubby_dir *dir, const char *path, const char *other,
               char seen[static FS_SEEN_SIZE], cubby_error **error)
{
    uint64_t copying = CUBBY_COPY_NO_SYNC | CUBBY_COPY_SKIP_UNSAFE;

    *seen = '\0';
    switch (operation) {
    case FS_OPEN:
        return open_file(dir, path, 0, seen, error);
    case FS_READ:
        return read_file(dir, path, seen, error);
    case FS_STAT:
        return describe(dir, path, seen, error);
    case FS_READLINK:
        return read_link(dir, path, seen, error);
    case FS_LIST:
        return list(dir, path, false, seen, error);
    case FS_FIND:
        return list(dir, path, true, seen, error);
    case FS_SUB:
        return list_sub(dir, path, seen, error);
    case FS_COPY_FROM:
        return cubby_dir_copy(dir, path, dir, other, copying, NULL, error);
    case FS_CREATE:
        return open_file(dir, path, CUBBY_OPEN_WRITE | CUBBY_OPEN_EXCLUSIVE, seen, error);
    case FS_TRUNCATE:
        return open_file(dir, path, CUBBY_OPEN_WRITE | CUBBY_OPEN_TRUNCATE, seen, error);
    case FS_WRITE:
        return write_with(dir, path, 0, error);
    case FS_EDIT:
        return write_with(dir, path, CUBBY_WRITE_EDIT, error);
    case FS_WRITE_IN_PLACE:
        return write_with(dir, path, CUBBY_WRITE_IN_PLACE, error);
    case FS_CHMOD:
        return cubby_dir_chmod(dir, path, 0750, error);
    case FS_KEEP_FROM:
        return keep_all(dir, path, other, error);
    case FS_KEEP_TO:
        return keep_all(dir, other, path, error);
    case FS_MKDIR:
        return cubby_dir_mkdir(dir, path, 0, 0, error);
    case FS_MKDIR_PARENTS:
        return cubby_dir_mkdir(dir, path, CUBBY_MKDIR_PARENTS, 0, error);
    case FS_UNLINK:
        return cubby_dir_unlink(dir, path, error);
    case FS_RMDIR:
        return cubby_dir_rmdir(dir, path, error);
    case FS_REMOVE_TREE:
        return cubby_dir_remove_tree(dir, path, error);
    case FS_RENAME_FROM:
        return cubby_dir_rename(dir, path, dir, other, CUBBY_RENAME_NO_REPLACE, error);
    case FS_RENAME_TO:
        return cubby_dir_rename(dir, other, dir, path, 0, error);
    case FS_COPY_TO:
        return cubby_dir_copy(dir, other, dir, path, copying, NULL, error);
    default:
        return -ENOSYS;
    }
}
