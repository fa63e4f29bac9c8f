/* The user's own entries. Windows has no umask, and an entry is born with its DACL. */
#include "os/owned.h"

#include "os/file.h"
#include "os/windows/open.h"

/* Whoever probes a FIFO keeps its writers out meanwhile. */
int cby_open_owned(int parent, const char *name, int flags)
{
    return cby_open_patiently(parent, name, flags | O_NOFOLLOW, 0, CBY_OWN_PATIENCE);
}

int cby_make_private(int fd, const struct cby_stat *status)
{
    return status->mode == 0700 ? 0 : cby_chmod_fd(fd, 0700);
}

int cby_mkdir_atomic(int parent, const char *name)
{
    return cby_mkdir_at(parent, name, 0700) == 0 || errno == EEXIST ? 0 : -1;
}

int cby_mkdir_fillable(int parent, const char *name, mode_t mode, mode_t *added)
{
    if (added != NULL)
        *added = 0;
    return cby_mkdir_at(parent, name, mode);
}

/* A volume without DACLs has said so in cby_volume_examine. */
int cby_keeps_modes(int parent)
{
    (void)parent;
    return 1;
}
