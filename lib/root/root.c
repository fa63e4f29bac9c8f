/* The cubby_root handle. */
#include "root/root.h"

#include "os/fd.h"

#include <stdlib.h>

cubby_root *cby_root_new(const struct cby_reporter *reporter)
{
    cubby_root *root = calloc(1, sizeof(*root));

    if (root == NULL)
        return NULL;
    root->fd = root->announcement = -1;
    root->reporter = *reporter;
    atomic_init(&root->references, 1);
    atomic_init(&root->watchers, 0);
    return root;
}

const char *cubby_root_path(const cubby_root *root)
{
    return root != NULL ? root->path : NULL;
}

cubby_root *cby_root_ref(cubby_root *root)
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
        cby_close(&(*root)->announcement);
        cby_close(&(*root)->fd);
        free((*root)->path);
        free(*root);
    }
    *root = NULL;
    errno = saved;
}

int cby_root_return(const cubby_root *root, cubby_error *failure, cubby_error **error)
{
    return cby_api_return(root != NULL ? &root->reporter : NULL, failure, error);
}

bool cby_root_spans_hosts(const cubby_root *root)
{
    return root->volume.kind == CBY_VOLUME_NETWORK &&
           !cby_candidate_is_per_boot(&root->candidates, root->step);
}
