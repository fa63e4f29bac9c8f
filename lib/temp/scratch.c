/* Scratch directories. One is locked while it is in use, so a cleaner can tell a dead one. */
#include "base/layout.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/in_use.h"
#include "os/random.h"
#include "root/domain.h"
#include "root/entry.h"
#include "root/root.h"
#include "temp/leftover.h"

#include <stdlib.h>

struct cubby_scratch {
    cubby_root *root;
    char entry[CBY_RANDOM_NAME_SIZE];
    char *path;
    int fd;
};

static struct cby_leftover as_leftover(const cubby_scratch *scratch)
{
    return (struct cby_leftover){scratch->root->fd, scratch->root->path, scratch->entry,
                                 .is_root = false};
}

/* Positive if a cleaner or a status locked the directory before we did. */
static int make_directory(cubby_scratch *scratch, cubby_error **error)
{
    const cubby_root *root = scratch->root;
    struct cby_leftover leftover = as_leftover(scratch);

    cby_random_name(scratch->entry, "", CBY_SUFFIX_SCRATCH);
    cby_domain_stamp(root, scratch->entry);
    if (cby_mkdir_at(root->fd, scratch->entry, 0700) < 0)
        return cby_root_fail_errno(root, scratch->entry, "make a scratch directory", error);

    int result = cby_leftover_lock(&leftover, &scratch->fd, error);

    if (result == 0 && (cby_chmod_fd(scratch->fd, 0700) < 0 || cby_in_use_set(scratch->fd) < 0))
        result = cby_root_fail_errno(root, scratch->entry, "prepare the scratch directory", error);
    if (result == 0)
        result = cby_root_entry_path(root, scratch->entry, &scratch->path, error);
    if (result != 0)
        (void)cby_rmdir_at(root->fd, scratch->entry);
    return result;
}

static void free_scratch(cubby_scratch **scratch)
{
    cby_close(&(*scratch)->fd);
    cubby_root_close(&(*scratch)->root);
    free((*scratch)->path);
    free(*scratch);
    *scratch = NULL;
}

static int open_scratch(cubby_root *root, cubby_scratch **scratch, cubby_error **error)
{
    int result;

    *scratch = NULL;
    if (cby_require(error, root) < 0)
        return cby_error_result(error);
    *scratch = malloc(sizeof(**scratch));
    if (*scratch == NULL)
        return cby_fail_memory(error);
    **scratch = (cubby_scratch){.root = cby_root_ref(root), .fd = -1};
    while ((result = make_directory(*scratch, error)) > 0)
        continue;
    if (result < 0)
        free_scratch(scratch);
    return result;
}

int cubby_scratch_open(cubby_root *root, cubby_scratch **scratch, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (cby_require(&failure, scratch) == 0)
        (void)open_scratch(root, scratch, &failure);
    return cby_root_return(root, failure, error);
}

const char *cubby_scratch_path(const cubby_scratch *scratch)
{
    return scratch != NULL ? scratch->path : NULL;
}

int cubby_scratch_close(cubby_scratch **scratch, cubby_error **error)
{
    cubby_error *failure = NULL;

    if (scratch == NULL || *scratch == NULL)
        return 0;

    struct cby_reporter reporter = (*scratch)->root->reporter;
    struct cby_leftover leftover = as_leftover(*scratch);

    if (cby_leftover_remove(&leftover, &failure) == 0)
        (void)cby_root_check((*scratch)->root, &failure);
    free_scratch(scratch);
    return cby_api_return(&reporter, failure, error);
}
