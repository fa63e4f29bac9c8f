/*
 * An announcement is a byte lock, so it ends with its process, needs no write to the home, and is
 * seen from every mount namespace.
 */
#include "root/announce.h"

#include "os/byte_lock.h"
#include "os/fd.h"
#include "os/flock.h"
#include "os/ofd.h"
#include "os/owned.h"
#include "root/create.h"
#include "root/registry_link.h"

#include <string.h>

#define UNANNOUNCED "a process that chooses another root will not be warned of %s: %s"

static bool is_full_errno(int code)
{
    return code == ENOSPC || code == EDQUOT;
}

static bool is_unsupported_errno(int code)
{
    return code == ENOSYS || code == ENOTSUP;
}

static int fail_errno(const struct cby_registry *registry, cubby_error **error)
{
    return cby_fail(error, errno, CUBBY_REASON_SYSTEM, registry->path, "cannot announce the root");
}

/* Others who could open the registry could lock its bytes, and so raise false alarms. */
static int make_private(const struct cby_registry *registry)
{
    return (registry->status.mode & 077) != 0 ? cby_make_private(registry->fd, &registry->status)
                                              : 0;
}

/* Where a FIFO stands for the byte, the flock keeps a pruner from unlinking it meanwhile. */
static int open_fifo(cubby_root *root, const struct cby_registry *registry, int64_t byte)
{
    if (cby_flock_shared_patiently(registry->fd) < 0)
        return -1;

    int result = cby_byte_lock_set(registry->fd, byte, &root->announcement), code = errno;

    if (cby_flock_release(registry->fd) < 0)
        return -1;
    errno = code;
    return result;
}

static int lock_byte(cubby_root *root, struct cby_registry *registry, int64_t byte)
{
    if (cby_ofd_set(registry->fd, byte) < 0)
        return errno == ENOSYS ? open_fifo(root, registry, byte) : -1;
    root->announcement = registry->fd;
    registry->is_fd_kept = true;
    return 0;
}

/* The link comes first, so that whoever sees the byte can name the root. It can be done without. */
static int enter(cubby_root *root, int64_t byte, struct cby_registry *registry, cubby_error **error)
{
    if ((make_private(registry) < 0 ||
         cby_registry_link_write(registry->fd, byte, root->path) < 0) &&
        !cby_is_unavailable_errno(errno) && !is_full_errno(errno) && !is_unsupported_errno(errno))
        return fail_errno(registry, error);
    if (lock_byte(root, registry, byte) < 0 && !cby_is_unavailable_errno(errno) &&
        !is_unsupported_errno(errno))
        return fail_errno(registry, error);
    return 0;
}

int cby_announce(cubby_root *root, const struct cby_stat *status, struct cby_registry *registry,
                 cubby_error **error)
{
    int result = registry->fd < 0 ? cby_registry_make(registry, error) : 0;

    if (result == 0 && registry->fd >= 0)
        result = enter(root, cby_registry_byte(registry, status), registry, error);
    if (!is_full_errno(-result) && !registry->is_wrong)
        return result;
    cubby_error_free(error);
    return cby_warn(&root->reporter, error, CUBBY_REASON_UNSAFE, registry->path, UNANNOUNCED,
                    root->path,
                    registry->is_wrong ? CBY_WRONG_REGISTRY : "the home's disk or quota is full");
}

/*
 * The descriptor is replaced, since another thread may be about to copy its number. A failure
 * leaves the announcement, which at worst draws a warning.
 */
void cby_announcement_withdraw(const cubby_root *root)
{
    if (root->announcement >= 0)
        (void)cby_dup_onto(root->fd, root->announcement);
}
