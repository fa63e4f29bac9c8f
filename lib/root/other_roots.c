/*
 * Looks for an app's other roots. It makes nothing and locks nothing. The well-known places are
 * tried as well as the registry, because release 0.1 and scope boot announce nothing.
 */
#include "root/other_roots.h"

#include "os/byte_list.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/in_use.h"
#include "os/temp_dir.h"
#include "root/registry_link.h"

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

    if (fd < 0 && cby_is_unavailable_errno(errno))
        return 0;

    int in_use = fd < 0 || cby_stat_fd(fd, &status) < 0 ? -1 : cby_in_use_test(fd, fd);

    cby_close(&fd);
    if (in_use < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path,
                        "cannot tell whether this other root is in use");
    if (status.uid != search->candidates->user.effective || !is_new(search, &status))
        return 0;
    return search->visit(search->context, path, in_use, error);
}

static int visit_base(struct search *search, enum cby_step step, const char *base,
                      cubby_error **error)
{
    char *root;

    if (cby_candidate_root(search->candidates, step, base, &root, error) < 0)
        return cby_ignore_unavailable(error);

    int result = visit_root(search, root, error);

    free(root);
    return result;
}

static int visit_step(struct search *search, enum cby_step step, cubby_error **error)
{
    char *base;

    if (cby_candidate_base(search->candidates, step, &base, error) < 0)
        return cby_ignore_unavailable(error);

    int result = base != NULL && *base == '/' ? visit_base(search, step, base, error) : 0;

    free(base);
    return result;
}

static bool was_seen(const struct search *search, const struct cby_registry *registry, int64_t byte)
{
    for (size_t i = 1; i < search->seen_count; i++) {
        if (cby_registry_byte(registry, &search->seen[i]) == byte)
            return true;
    }
    return false;
}

static int fail_registry(const struct cby_registry *registry, cubby_error **error)
{
    return cby_fail(error, errno, CUBBY_REASON_SYSTEM, registry->path,
                    "cannot look for the app's other roots");
}

static int visit_byte(const struct search *search, const struct cby_registry *registry,
                      int64_t byte, cubby_error **error)
{
    char path[PATH_MAX];
    int has_path = cby_registry_link_read(registry->fd, byte, path);

    if (has_path < 0 && !cby_is_unavailable_errno(errno))
        return fail_registry(registry, error);
    return search->visit(search->context, has_path > 0 ? path : NULL, true, error);
}

static int visit_announced(const struct search *search, const struct cby_registry *registry,
                           cubby_error **error)
{
    struct cby_byte_list list;
    int result = 0;

    if (cby_byte_list(registry->fd, registry->first_byte, registry->last_byte,
                      cby_registry_byte(registry, &search->seen[0]), &list) < 0)
        return cby_is_unavailable_errno(errno) ? 0 : fail_registry(registry, error);
    for (size_t i = 0; result == 0 && i < list.count; i++) {
        if (!was_seen(search, registry, list.bytes[i]))
            result = visit_byte(search, registry, list.bytes[i], error);
    }
    return result;
}

int cby_other_roots(const struct cby_registry *registry, const struct cby_stat *own,
                    cby_other_root_fn *visit, void *context, cubby_error **error)
{
    const struct cby_candidates *candidates = &registry->candidates;
    struct search search = {candidates, visit, context, {*own}, 1};
    char login[sizeof("/run/user/") + 20], temp[256];

    (void)snprintf(login, sizeof(login), "/run/user/%lu", (unsigned long)candidates->user.named);

    int result = visit_base(&search, CBY_STEP_RUNTIME, login, error);

    if (result == 0 && cby_user_temp_dir(temp, sizeof(temp)))
        result = visit_base(&search, CBY_STEP_TMPDIR, temp, error);
    if (result == 0)
        result = visit_step(&search, CBY_STEP_STATE, error);
    if (result == 0 && registry->home_root != NULL)
        result = visit_root(&search, registry->home_root, error);
    if (result == 0)
        result = visit_step(&search, CBY_STEP_TMP, error);
    return result == 0 && registry->fd >= 0 ? visit_announced(&search, registry, error) : result;
}
