/* Opening a root: the first step that is fit wins. */
#include "root/root.h"

#include "os/fd.h"
#include "root/create.h"
#include "root/other_roots.h"

#include <stdlib.h>

static int occupy(cubby_root *root, struct cby_site *site, cubby_error **error)
{
    if (site->step == CBY_STEP_TMP &&
        cby_warn(&root->reporter, error, CUBBY_REASON_UNSAFE, site->root,
                 "there is no usable home, so the root is in /tmp, where another user could take "
                 "its name first; set HOME, or pick a place with CUBBY_PARENT") < 0)
        return cby_recorded(error);
    if (cby_settle_root(site, &root->plan, &root->reporter, &root->fd, error) < 0)
        return cby_recorded(error);
    root->path = site->root;
    root->step = site->step;
    site->root = NULL;
    /* The root may be a mount of its own. */
    if (cby_volume_examine(root->fd, &root->volume) < 0)
        return cby_root_fault(root, "", "examine the root", error);
    return 0;
}

static int resolve(cubby_root *root, cubby_error **error)
{
    for (enum cby_step step = 0; step < CBY_STEP_COUNT; step++) {
        struct cby_site site;

        if (!cby_plan_includes(&root->plan, step))
            continue;

        int result = cby_site_judge(&site, &root->plan, step, error);

        if (result == 0)
            result = site.fitness == CBY_SITE_FIT
                         ? occupy(root, &site, error)
                         : cby_site_pass_over(&site, &root->reporter, error);
        cby_site_free(&site);
        if (result < 0 || root->path != NULL)
            return result;
    }
    return cby_fail_homeless(error);
}

static int warn_if_in_use(void *context, const char *other, bool in_use, cubby_error **error)
{
    const cubby_root *root = context;

    if (!in_use)
        return 0;
    return cby_warn(&root->reporter, error, CUBBY_REASON_SPLIT, root->path,
                    "another process uses %s for the same app, and " CBY_SPLIT_CURE, other);
}

/* Our own root is already marked, so of two that open at once, at least one sees the other. */
static int warn_of_split(cubby_root *root, cubby_error **error)
{
    struct stat status;

    if (root->plan.scope != CUBBY_SCOPE_AUTO || root->step == CBY_STEP_PARENT)
        return 0;
    if (CBY_RETRY(fstat(root->fd, &status)) < 0)
        return cby_root_fault(root, "", "examine the root", error);
    return cby_other_roots(&root->plan, &status, warn_if_in_use, root, error);
}

static int open_root(const char *app, const cubby_options *options, cubby_root **opened,
                     cubby_error **error)
{
    cubby_root *root = *opened = calloc(1, sizeof(*root));

    if (root == NULL)
        return cby_fail_memory(error);
    root->fd = -1;
    root->reporter = options->reporter;
    atomic_init(&root->references, 1);
    atomic_init(&root->watchers, 0);
    if (cby_plan_make(&root->plan, app, options, error) < 0 || resolve(root, error) < 0 ||
        warn_of_split(root, error) < 0) {
        cubby_root_close(opened);
        return cby_recorded(error);
    }
    root->plan.parent = NULL;
    return 0;
}

int cubby_root_open(const char *app, const cubby_options *options, cubby_root **root,
                    cubby_error **error)
{
    cubby_error *failure = NULL;

    options = cby_options_or_defaults(options);
    if (cby_require(&failure, root) == 0)
        (void)open_root(app, options, root, &failure);
    return cby_deliver(&options->reporter, failure, error);
}

const char *cubby_root_path(const cubby_root *root)
{
    return root != NULL ? root->path : NULL;
}

cubby_root *cby_root_keep(cubby_root *root)
{
    atomic_fetch_add(&root->references, 1);
    return root;
}

void cubby_root_close(cubby_root **root)
{
    if (root == NULL || *root == NULL)
        return;

    int saved = errno;

    if (atomic_fetch_sub(&(*root)->references, 1) == 1) {
        cby_close(&(*root)->fd);
        free((*root)->path);
        free(*root);
    }
    *root = NULL;
    errno = saved;
}

int cby_root_deliver(const cubby_root *root, cubby_error *failure, cubby_error **error)
{
    return cby_deliver(root != NULL ? &root->reporter : NULL, failure, error);
}

bool cby_root_spans_hosts(const cubby_root *root)
{
    return root->volume.kind == CBY_VOLUME_NETWORK &&
           !cby_plan_is_per_boot(&root->plan, root->step);
}
