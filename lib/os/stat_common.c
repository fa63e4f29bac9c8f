/* What every system does alike with a cby_stat. */
#include "os/stat.h"

const char *cby_type_name(cubby_type type)
{
    static const char *const names[] = {
        [CBY_TYPE_NONE] = "nothing",
        [CUBBY_TYPE_FILE] = "a regular file",
        [CUBBY_TYPE_DIRECTORY] = "a directory",
        [CUBBY_TYPE_SYMLINK] = "a symlink",
        [CUBBY_TYPE_FIFO] = "a FIFO",
        [CUBBY_TYPE_SOCKET] = "a socket",
        [CUBBY_TYPE_DEVICE] = "a device",
    };

    return names[type];
}

/*
 * Where the kernel gives ids, the device must not count: it varies within one btrfs or overlay
 * mount. An id that was found by path is less sure, so two directories must be on one device too.
 */
bool cby_same_mount(const struct cby_stat *a, const struct cby_stat *b)
{
    if (!a->has_mount_id || !b->has_mount_id)
        return a->device == b->device;
    if (a->is_mount_by_path && a->type == CUBBY_TYPE_DIRECTORY && b->type == a->type &&
        a->device != b->device)
        return false;
    return a->mount_id == b->mount_id;
}
