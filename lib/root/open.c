/* Opening a root: the first step whose base directory is usable wins. */
#include "root/open.h"

#include "base/path.h"
#include "os/file.h"
#include "os/stat.h"
#include "root/announce.h"
#include "root/base_dir.h"
#include "root/create.h"
#include "root/domain.h"
#include "root/entry.h"
#include "root/half_made.h"
#include "root/other_roots.h"
#include "root/redirection.h"

#include <string.h>

/* The root may be a mount of its own, so its base's volume does not count. */
static int examine_volume(cubby_root *root, cubby_error **error)
{
    if (cby_volume_examine(root->fd, &root->volume) < 0)
        return cby_root_fail_errno(root, "", "examine the root", error);
    return cby_domain_identify(root, error);
}

int cby_root_open_path(const char *path, const struct cby_candidates *candidates,
                       enum cby_step step, cubby_root **opened, cubby_error **error)
{
    cubby_root *root = *opened = cby_root_new(&(struct cby_reporter){0});

    if (root == NULL || (root->path = strdup(path)) == NULL)
        return cby_fail_memory(error);
    root->candidates = *candidates;
    root->step = step;
    root->fd = cby_open(path, CBY_O_SEARCH | O_DIRECTORY);
    if (root->fd < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot open the directory");
    return examine_volume(root, error);
}

static int use_base_dir(cubby_root *root, struct cby_base_dir *base, struct cby_stat *status,
                        cubby_error **error)
{
    if (base->step == CBY_STEP_TMP &&
        cby_warn(&root->reporter, error, CUBBY_REASON_UNSAFE, base->root,
                 "there is no usable home, so the root is in /tmp, where another user could take "
                 "its name first; set HOME, or pick a place with CUBBY_PARENT") < 0)
        return cby_error_result(error);
    if (cby_root_create(base, &root->candidates, &root->reporter, &root->fd, status, error) < 0)
        return cby_error_result(error);
    if (CBY_WINDOWS && cby_step_is_state(base->step) &&
        cby_redirection_check(base, &root->reporter, error) < 0)
        return cby_error_result(error);
    root->path = base->root;
    root->step = base->step;
    base->root = NULL;
    cby_path_export(root->path);
    return examine_volume(root, error);
}

/* Drops the error, if a directory that another process was still making may have caused it. */
static bool should_retry(const cubby_root *root, const struct cby_base_dir *base, size_t *finished,
                         cubby_error **error)
{
    char *path = base->root != NULL ? base->root : base->path;

    return cby_step_is_state(base->step) && path != NULL && root->fd < 0 &&
           cubby_error_errno(*error) == EACCES &&
           cubby_error_reason(*error) == CUBBY_REASON_SYSTEM &&
           cby_half_made_wait(path, root->candidates.user.effective, finished, error) > 0 &&
           cby_error_ignore(error, EACCES);
}

static int try_step(cubby_root *root, enum cby_step step, struct cby_stat *status,
                    cubby_error **error)
{
    size_t finished = 0;

    for (;;) {
        struct cby_base_dir base;
        int result = cby_base_dir_check(&base, &root->candidates, step, error);

        if (result == 0)
            result = base.state == CBY_BASE_USABLE
                         ? use_base_dir(root, &base, status, error)
                         : cby_base_dir_skip(&base, &root->reporter, error);

        bool again = result < 0 && should_retry(root, &base, &finished, error);

        cby_base_dir_free(&base);
        if (!again)
            return result;
    }
}

static int resolve(cubby_root *root, struct cby_stat *status, cubby_error **error)
{
    for (enum cby_step step = 0; step < CBY_STEP_COUNT; step++) {
        if (!cby_candidates_include(&root->candidates, step))
            continue;

        int result = try_step(root, step, status, error);

        if (result < 0 || root->path != NULL)
            return result;
    }
    return cby_fail_no_home(error);
}

static int warn_if_in_use(void *context, const char *other, bool in_use, cubby_error **error)
{
    const cubby_root *root = context;

    if (!in_use)
        return 0;
    if (other == NULL)
        other = "a root whose path is not recorded";
    else if (strcmp(other, root->path) == 0)
        other = "a different directory of this path (in another mount namespace, or since removed)";
    return cby_warn(&root->reporter, error, CUBBY_REASON_SPLIT, root->path,
                    "another process uses %s for the same app, and " CBY_SPLIT_CURE, other);
}

/*
 * Our root is marked as in use and announced before the search, so of two processes that open at
 * once, at least one sees the other.
 */
static int warn_of_split(cubby_root *root, const struct cby_stat *status, cubby_error **error)
{
    struct cby_registry registry;

    if (root->candidates.scope != CUBBY_SCOPE_AUTO || root->step == CBY_STEP_PARENT ||
        !CBY_HAS_MANY_BASES)
        return 0;

    int result = cby_registry_open(&registry, &root->candidates, error);

    if (result == 0)
        result = cby_announce(root, status, &registry, error);
    if (result == 0)
        result = cby_other_roots(&registry, status, warn_if_in_use, root, error);
    cby_registry_close(&registry);
    return result;
}

static int open_root(const char *app, const cubby_options *options, cubby_root **opened,
                     cubby_error **error)
{
    cubby_root *root = *opened = cby_root_new(&options->reporter);
    struct cby_stat status;

    if (root == NULL)
        return cby_fail_memory(error);
    if (cby_candidates_init(&root->candidates, app, options, error) < 0 ||
        resolve(root, &status, error) < 0 || warn_of_split(root, &status, error) < 0) {
        cubby_root_close(opened);
        return cby_error_result(error);
    }
    root->candidates.parent = NULL;
    return 0;
}

int cubby_root_open(const char *app, const cubby_options *options, cubby_root **root,
                    cubby_error **error)
{
    cubby_error *failure = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, root) == 0)
        (void)open_root(app, options, root, &failure);
    return cby_api_return(&options->reporter, failure, error);
}
