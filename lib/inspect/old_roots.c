/* Finds BASE/APP/run-BOOT for every BOOT but this one. It changes nothing. */
#include "inspect/old_roots.h"

#include "inspect/listing.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/stat.h"
#include "os/volume.h"
#include "root/base_dir.h"
#include "root/boot_id.h"

#include <string.h>

struct search {
    struct cby_candidates candidates;
    cby_old_root_fn *visit;
    void *context;
    struct cby_stat last; /* both state steps often lead to one directory */
};

static int visit_if_owned(const struct search *search, const struct cby_leftover *root,
                          bool is_local, cubby_error **error)
{
    struct cby_stat status;

    if (cby_stat_at(root->parent, root->name, &status) < 0)
        return errno == ENOENT ? 0
                               : cby_fail_at(error, errno, CUBBY_REASON_SYSTEM, root->label,
                                             root->name, "cannot examine it");
    if (status.type != CUBBY_TYPE_DIRECTORY || status.uid != search->candidates.user.effective)
        return 0;
    return search->visit(search->context, root, is_local, error);
}

static int search_app(struct search *search, int fd, const char *path, const char *current,
                      cubby_error **error)
{
    struct cby_listing listing = {0};
    struct cby_volume volume;
    struct cby_stat status;

    if (fd < 0 || cby_stat_fd(fd, &status) < 0 || cby_volume_examine(fd, &volume) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot look for old roots");
    if (!cby_may_own_state(status.uid, search->candidates.user.effective) ||
        cby_same_inode(&status, &search->last))
        return 0;
    search->last = status;

    int result = cby_listing_read(&listing, fd, path, error);

    for (size_t i = 0; result == 0 && i < listing.count; i++) {
        struct cby_leftover root = {fd, path, listing.names[i], .is_root = true};

        if (cby_is_boot_root_name(root.name) && strcmp(root.name, current) != 0)
            result = visit_if_owned(search, &root, volume.kind == CBY_VOLUME_LOCAL, error);
    }
    cby_listing_free(&listing);
    return result;
}

static int search_base_dir(struct search *search, struct cby_base_dir *base, cubby_error **error)
{
    if (base->state != CBY_BASE_USABLE || base->path[base->existing] != '\0')
        return 0;

    char *slash = strrchr(base->root, '/');
    int fd = cby_open_at(base->fd, search->candidates.app, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);

    if (fd < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP))
        return 0;
    *slash = '\0';

    int result = search_app(search, fd, base->root, slash + 1, error);

    cby_close(&fd);
    return result;
}

int cby_old_roots(const struct cby_candidates *candidates, cby_old_root_fn *visit, void *context,
                  cubby_error **error)
{
    struct search search = {.candidates = *candidates, .visit = visit, .context = context};
    int result = 0;

    search.candidates.scope = CUBBY_SCOPE_AUTO;
    for (enum cby_step step = CBY_STEP_STATE; result == 0 && cby_step_is_state(step); step++) {
        struct cby_base_dir base;

        result = cby_base_dir_check(&base, &search.candidates, step, error);
        if (result == 0)
            result = search_base_dir(&search, &base, error);
        cby_base_dir_free(&base);
    }
    return result;
}
