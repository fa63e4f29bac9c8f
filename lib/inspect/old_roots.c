/* Finds BASE/APP/run-BOOT for every BOOT but this one. It changes nothing. */
#include "inspect/old_roots.h"

#include "inspect/listing.h"
#include "os/fd.h"
#include "root/base_dir.h"

#include <fcntl.h>
#include <string.h>

#define PREFIX "run-"

struct search {
    struct cby_plan plan;
    cby_old_root_fn *visit;
    void *context;
    struct stat last; /* both state steps often lead to one directory */
};

static bool is_boot_name(const char *name)
{
    return strncmp(name, PREFIX, strlen(PREFIX)) == 0 &&
           strlen(name) == strlen(PREFIX) + CBY_BOOT_ID_LENGTH &&
           strspn(name + strlen(PREFIX), "0123456789abcdef") == CBY_BOOT_ID_LENGTH;
}

static int consider(const struct search *search, const struct cby_litter *root, bool is_local,
                    cubby_error **error)
{
    struct stat status;

    if (CBY_RETRY(fstatat(root->parent, root->name, &status, AT_SYMLINK_NOFOLLOW)) < 0)
        return errno == ENOENT ? 0
                               : cby_fail_at(error, errno, CUBBY_REASON_SYSTEM, root->label,
                                             root->name, "cannot examine it");
    if (!S_ISDIR(status.st_mode) || status.st_uid != search->plan.user.effective)
        return 0;
    return search->visit(search->context, root, is_local, error);
}

static int search_app(struct search *search, int fd, const char *path, const char *current,
                      cubby_error **error)
{
    struct cby_listing listing = {0};
    struct cby_volume volume;
    struct stat status;

    if (fd < 0 || CBY_RETRY(fstat(fd, &status)) < 0 || cby_volume_examine(fd, &volume) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot look for old roots");
    if (status.st_uid != search->plan.user.effective || cby_same_inode(&status, &search->last))
        return 0;
    search->last = status;

    int result = cby_listing_read(&listing, fd, path, error);

    for (size_t i = 0; result == 0 && i < listing.count; i++) {
        struct cby_litter root = {fd, path, listing.names[i]};

        if (is_boot_name(root.name) && strcmp(root.name, current) != 0)
            result = consider(search, &root, volume.kind == CBY_VOLUME_LOCAL, error);
    }
    cby_listing_free(&listing);
    return result;
}

static int search_site(struct search *search, struct cby_site *site, cubby_error **error)
{
    if (site->fitness != CBY_SITE_FIT || site->base[site->existing] != '\0')
        return 0;

    char *slash = strrchr(site->root, '/');
    int fd = CBY_RETRY(
        openat(site->fd, search->plan.app, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));

    if (fd < 0 && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP))
        return 0;
    *slash = '\0';

    int result = search_app(search, fd, site->root, slash + 1, error);

    cby_close(&fd);
    return result;
}

int cby_old_roots(const struct cby_plan *plan, cby_old_root_fn *visit, void *context,
                  cubby_error **error)
{
    struct search search = {.plan = *plan, .visit = visit, .context = context};
    int result = 0;

    search.plan.scope = CUBBY_SCOPE_AUTO;
    for (enum cby_step step = CBY_STEP_STATE; result == 0 && cby_step_is_state(step); step++) {
        struct cby_site site;

        result = cby_site_judge(&site, &search.plan, step, error);
        if (result == 0)
            result = search_site(&search, &site, error);
        cby_site_free(&site);
    }
    return result;
}
