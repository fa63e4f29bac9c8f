/* Changing the permissions of an entry that cannot be opened, and removing inherited ones. */
#ifndef CBY_OS_MODES_H
#define CBY_OS_MODES_H

#include "os/stat.h"
#include "os/user.h"

/* The mode that gives the user's own directory or FIFO back to its owner; 0 to leave it alone. */
static inline mode_t cby_repaired_mode(const struct cby_stat *status, bool mkdir_sets_sticky)
{
    bool is_directory = status->type == CUBBY_TYPE_DIRECTORY;
    mode_t needed = is_directory ? 0700 : status->type == CUBBY_TYPE_FIFO ? 0600 : 0;

    if (status->uid != cby_effective_uid() || (status->mode & 022) != 0 ||
        (status->mode & needed) == needed)
        return 0;
    /* With write permission and no sticky bit, an unfinished lock would look like a script's. */
    if (is_directory && (status->mode & S_IWUSR) == 0 && !mkdir_sets_sticky)
        needed |= S_ISVTX;
    return status->mode | needed;
}

/* Gives the entry its cby_repaired_mode, and opens it. flags include O_NOFOLLOW. */
int cby_repair_and_open(int parent, const char *name, int flags);

/* Changes the mode of the directory name in dir, which need not be readable, following no link. */
int cby_chmod_directory(int dir, const char *name, mode_t mode);

int cby_drop_inherited_acl(int fd);

#endif
