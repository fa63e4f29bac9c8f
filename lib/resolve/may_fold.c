/* Asks each directory on a path whether it folds names, which ext4 and tmpfs set for each. */
#include "resolve/may_fold.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/folding.h"

#include <stdlib.h>
#include <string.h>

/* Where a path ends in a missing directory, a new one would fold only if its parent does. */
static bool ends_the_path(int code)
{
    return code == ENOENT || code == ENOTDIR || code == ENAMETOOLONG || code == ELOOP;
}

/* Cuts path, whose first top_length bytes are the root, into names. Fails as a system call does. */
static int ask_each(char *path, size_t top_length, bool *may_fold)
{
    char *name = path + top_length + (top_length > 1), *slash;
    int flags = CBY_O_SEARCH | O_DIRECTORY | O_NOFOLLOW, result = 0;

    if (path[top_length] == '\0')
        return 0;
    name[-1] = '\0';

    int fd = cby_open(top_length > 1 ? path : "/", flags);

    *may_fold = fd < 0;
    while (fd >= 0 && (result = cby_directory_may_fold(fd, may_fold)) == 0 && !*may_fold &&
           (slash = strchr(name, '/')) != NULL) {
        int parent = fd;

        *slash = '\0';
        fd = cby_open_at(parent, name, flags, 0);
        cby_close(&parent);
        name = slash + 1;
    }
    if (fd < 0 && !ends_the_path(errno))
        result = -1;
    cby_close(&fd);
    return result;
}

/* The handle's own directory is asked by descriptor, which no rename can mislead. */
int cby_path_may_fold(const cubby_dir *dir, const char *absolute, bool *may_fold,
                      cubby_error **error)
{
    char *copy = strdup(absolute);

    if (copy == NULL)
        return cby_fail_memory(error);

    int result = cby_directory_may_fold(dir->fd, may_fold);

    if (result == 0 && !*may_fold)
        result = ask_each(copy, dir->top_length, may_fold);
    if (result < 0)
        result = cby_fail(error, errno, CUBBY_REASON_SYSTEM, absolute,
                          "cannot tell whether its volume folds names, and so which rules apply");
    free(copy);
    return result;
}
