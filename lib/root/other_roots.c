/* Looks for an app's other roots. It makes nothing and locks nothing. */
#include "root/other_roots.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/in_use.h"
#include "os/temp_dir.h"

#include <stdio.h>
#include <stdlib.h>

struct search {
    const struct cby_candidates *candidates;
    cby_other_root_fn *visit;
    void *context;
    struct cby_stat seen[CBY_STEP_COUNT + 1];
    size_t seen_count;
};

static bool is_new(struct search *search, const struct cby_stat *status)
{
    for (size_t i = 0; i < search->seen_count; i++) {
        if (cby_same_inode(&search->seen[i], status))
            return false;
    }
    search->seen[search->seen_count++] = *status;
    return true;
}

static int visit_root(struct search *search, const char *path, cubby_error **error)
{
    int fd = cby_open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    struct cby_stat status;

    if (fd < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == EACCES ||
                   errno == EPERM || errno == ENAMETOOLONG))
        return 0;

    int in_use = fd < 0 || cby_stat_fd(fd, &status) < 0 ? -1 : cby_in_use_test(fd);

    cby_close(&fd);
    if (in_use < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path,
                        "cannot tell whether this other root is in use");
    if (status.uid != search->candidates->user.effective || !is_new(search, &status))
        return 0;
    return search->visit(search->context, path, in_use, error);
}

/* A home or boot id that a sandbox hides is no reason to refuse the root that is already open. */
static int ignore_if_hidden(cubby_error **error)
{
    int code = -cby_error_result(error);

    if (code != ENOENT && code != EACCES && code != EPERM && code != EBADMSG && code != ELOOP)
        return -code;
    cubby_error_free(error);
    return 0;
}

static int visit_base(struct search *search, enum cby_step step, const char *base,
                      cubby_error **error)
{
    char *root;

    if (cby_candidate_root(search->candidates, step, base, &root, error) < 0)
        return ignore_if_hidden(error);

    int result = visit_root(search, root, error);

    free(root);
    return result;
}

static int visit_step(struct search *search, enum cby_step step, cubby_error **error)
{
    char *base;

    if (cby_candidate_base(search->candidates, step, &base, error) < 0)
        return ignore_if_hidden(error);

    int result = base != NULL && *base == '/' ? visit_base(search, step, base, error) : 0;

    free(base);
    return result;
}

int cby_other_roots(const struct cby_candidates *candidates, const struct cby_stat *own,
                    cby_other_root_fn *visit, void *context, cubby_error **error)
{
    struct cby_candidates automatic = *candidates;
    struct search search = {&automatic, visit, context, {*own}, 1};
    char login[sizeof("/run/user/") + 20], temp[256];

    automatic.scope = CUBBY_SCOPE_AUTO;
    (void)snprintf(login, sizeof(login), "/run/user/%lu", (unsigned long)candidates->user.named);

    int result = visit_base(&search, CBY_STEP_RUNTIME, login, error);

    if (result == 0 && cby_user_temp_dir(temp, sizeof(temp)))
        result = visit_base(&search, CBY_STEP_TMPDIR, temp, error);
    for (enum cby_step step = CBY_STEP_STATE; result == 0 && step < CBY_STEP_COUNT; step++)
        result = visit_step(&search, step, error);
    return result;
}
