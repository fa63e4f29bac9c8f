/*
 * The resolver for systems without openat2: one O_NOFOLLOW step for each name. It only ever
 * descends, but cannot tell when a directory that it has entered is then moved elsewhere.
 */
#include "resolve/walk.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"

#include <string.h>

/* More than any file system allows: 255 UTF-16 units take up to 765 bytes. */
#define NAME_SIZE 1024

/* Ignore EEXIST from mkdir: another process made the directory first. */
static int step(const struct cby_entry *entry, int access, mode_t create_mode, int *fd,
                cubby_error **error)
{
    int result = cby_entry_open_directory(entry, access, fd, error);

    if (create_mode == 0 || !cby_error_ignore(error, ENOENT))
        return result;
    if (cby_mkdir_fillable(entry->parent, entry->name, create_mode, NULL) < 0 && errno != EEXIST)
        return cby_entry_fail_errno(error, entry, "cannot make its parent '%s'", entry->name);
    return cby_entry_open_directory(entry, access, fd, error);
}

int cby_walk(cubby_dir *dir, const char *path, const char *end, int access, mode_t create_mode,
             int *fd, cubby_error **error)
{
    char name[NAME_SIZE];
    int result = 0;

    *fd = -1;
    for (const char *at = path; at < end && result == 0; at++) {
        size_t length = strcspn(at, "/");
        int parent = *fd;
        struct cby_entry entry = {dir, path, parent >= 0 ? parent : dir->fd, name};

        if (length >= sizeof(name)) {
            cby_close(fd);
            return cby_dir_fail(error, ENAMETOOLONG, CUBBY_REASON_SYSTEM, dir, path,
                                "cannot open a directory on the path");
        }
        memcpy(name, at, length);
        name[length] = '\0';
        at += length;
        result = step(&entry, at == end ? access : CBY_O_SEARCH, create_mode, fd, error);
        cby_close(&parent);
    }
    return result;
}
