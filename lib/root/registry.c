/*
 * Finds, opens and makes the registry. A home that cannot hold one is no reason to refuse a root
 * that lies elsewhere.
 */
#include "root/registry.h"

#include "base/layout.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/sha256.h"
#include "root/base_dir.h"
#include "root/create.h"
#include "root/half_made.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool cby_is_unavailable_errno(int code)
{
    return code == ENOENT || code == ENOTDIR || code == ELOOP || code == ENAMETOOLONG ||
           code == EACCES || code == EPERM || code == EROFS;
}

/* EBADMSG is a boot id that a sandbox has masked with an empty file. */
int cby_ignore_unavailable(cubby_error **error)
{
    int code = -cby_error_result(error);

    if (!cby_is_unavailable_errno(code) && code != EBADMSG)
        return -code;
    cubby_error_free(error);
    return 0;
}

static int64_t hash(const char *text, int digits)
{
    char hex[CBY_SHA256_HEX_SIZE];

    cby_sha256_hex(text, strlen(text), hex);
    hex[digits] = '\0';
    return strtoll(hex, NULL, 16);
}

int64_t cby_registry_byte(const struct cby_registry *registry, const struct cby_stat *root)
{
    char text[sizeof("0123456789abcdef:0123456789abcdef")];

    (void)snprintf(text, sizeof(text), "%llx:%llx", (unsigned long long)root->device,
                   (unsigned long long)root->inode);
    return registry->first_byte + hash(text, CBY_REGISTRY_ROOT_DIGITS);
}

/* The range depends on the boot, because some cluster file systems show other machines' locks. */
static int locate_in(struct cby_registry *registry, const char *base, cubby_error **error)
{
    int shift = 4 * CBY_REGISTRY_ROOT_DIGITS;

    if (cby_candidate_root(&registry->candidates, CBY_STEP_HOME, base, &registry->home_root,
                           error) < 0)
        return cby_ignore_unavailable(error);
    if (asprintf(&registry->path, "%s/" CBY_REGISTRY, base) < 0) {
        registry->path = NULL;
        return cby_fail_memory(error);
    }
    registry->first_byte = hash(registry->home_root + strlen(base) + 1, CBY_REGISTRY_APP_DIGITS)
                           << shift;
    registry->last_byte = registry->first_byte + (INT64_C(1) << shift) - 1;
    return 0;
}

static int locate(struct cby_registry *registry, cubby_error **error)
{
    char *base;

    if (cby_candidate_base(&registry->candidates, CBY_STEP_HOME, &base, error) < 0)
        return cby_ignore_unavailable(error);

    int result = base != NULL ? locate_in(registry, base, error) : 0;

    free(base);
    return result;
}

static int open_directory(struct cby_registry *registry, cubby_error **error)
{
    int fd = cby_above_stdio(cby_open(registry->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
    int result = -1;

    if (fd >= 0)
        result = cby_stat_fd(fd, &registry->status);
    else if (errno != ENOENT && cby_is_unavailable_errno(errno))
        result = cby_lstat_path(registry->path, &registry->status);
    registry->is_wrong =
        result == 0 && (registry->status.type != CUBBY_TYPE_DIRECTORY ||
                        registry->status.uid != registry->candidates.user.effective);
    if (result < 0 || registry->is_wrong)
        cby_close(&fd);
    if (result < 0 && !cby_is_unavailable_errno(errno))
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, registry->path,
                        "cannot look for the app's other roots");
    if (result < 0)
        registry->status.type = CBY_TYPE_NONE;
    registry->fd = fd;
    return 0;
}

int cby_registry_open(struct cby_registry *registry, const struct cby_candidates *candidates,
                      cubby_error **error)
{
    *registry = (struct cby_registry){.candidates = *candidates, .fd = -1};
    registry->candidates.scope = CUBBY_SCOPE_AUTO;

    int result = locate(registry, error);

    return result == 0 && registry->path != NULL ? open_directory(registry, error) : result;
}

/* 1 if the nearest directory that exists above the registry, up to the home, can be written to. */
static int is_writable(const struct cby_registry *registry, cubby_error **error)
{
    char *path = strdup(registry->path);
    size_t home_length = strlen(registry->path) - strlen(CBY_STATE_IN_HOME "/" CBY_REGISTRY);
    int code = ENOENT;

    if (path == NULL)
        return cby_fail_memory(error);
    while (code == ENOENT && strlen(path) > home_length) {
        *strrchr(path, '/') = '\0';
        code = cby_access_directory(AT_FDCWD, *path != '\0' ? path : "/", true) < 0 ? errno : 0;
    }
    free(path);
    if (code == 0 || cby_is_unavailable_errno(code))
        return code == 0;
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, registry->path, "cannot examine the home");
}

/*
 * 1 if the registry is missing from a home that could hold a root. base must be freed. The cheap
 * test comes first, because in a read-only home every opening comes here.
 */
static int check_home(const struct cby_registry *registry, struct cby_base_dir *base,
                      cubby_error **error)
{
    bool is_missing = registry->path != NULL && registry->status.type == CBY_TYPE_NONE;
    int result = is_missing ? is_writable(registry, error) : 0;

    *base = (struct cby_base_dir){.fd = -1};
    if (result <= 0)
        return result;
    if (cby_base_dir_check(base, &registry->candidates, CBY_STEP_HOME, error) < 0)
        return cby_ignore_unavailable(error);
    return base->state == CBY_BASE_USABLE;
}

static int try_make(struct cby_registry *registry, cubby_error **error)
{
    struct cby_base_dir base;
    int result = check_home(registry, &base, error);

    if (result > 0)
        result = cby_make_state_directory(&base, registry->path,
                                          registry->candidates.user.effective, error) < 0
                     ? cby_ignore_unavailable(error)
                     : open_directory(registry, error);
    cby_base_dir_free(&base);
    return result;
}

/* A home that seems closed may only have a directory that another process is still making. */
int cby_registry_make(struct cby_registry *registry, cubby_error **error)
{
    size_t finished = 0;
    int result = try_make(registry, error);

    while (result == 0 && registry->fd < 0 && registry->path != NULL && !registry->is_wrong) {
        int again = cby_half_made_wait(registry->path, registry->candidates.user.effective,
                                       &finished, error);

        if (again <= 0)
            return again < 0 ? cby_ignore_unavailable(error) : 0;
        result = open_directory(registry, error);
        if (result == 0)
            result = try_make(registry, error);
    }
    return result;
}

int cby_registry_is_usable(const struct cby_registry *registry, cubby_error **error)
{
    struct cby_base_dir base;
    int result = check_home(registry, &base, error);

    cby_base_dir_free(&base);
    return registry->fd >= 0 ? 1 : result;
}

void cby_registry_close(struct cby_registry *registry)
{
    if (!registry->is_fd_kept)
        cby_close(&registry->fd);
    free(registry->path);
    free(registry->home_root);
    registry->path = registry->home_root = NULL;
}
