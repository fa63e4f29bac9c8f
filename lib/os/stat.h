/* What a file is, in the same words on every system. */
#ifndef CBY_OS_STAT_H
#define CBY_OS_STAT_H

#include "os/system.h"

#include <cubby.h>
#include <sys/stat.h>

/* The type in a cby_stat that is all zero, which stands for "nothing is there". */
#define CBY_TYPE_NONE ((cubby_type)0)

/* Whether more than one link to an open directory proves that it has not been removed. */
#define CBY_LINKS_PROVE_DIRECTORY CBY_LINUX

struct cby_stat {
    cubby_type type;
    mode_t mode; /* permission, set-id and sticky bits */
    uid_t uid;
    gid_t gid;
    off_t size;
    off_t blocks; /* of 512 bytes */
    uint64_t links, device, inode;
    int64_t mtime_seconds, mtime_nanoseconds;
    /* From cby_stat_with_mount. Without an id, a bind mount of the same file system goes unseen. */
    bool has_mount_id;
    bool is_mount_by_path; /* so a rename meanwhile could have hidden a mount */
    uint64_t mount_id;
};

int cby_stat_fd(int fd, struct cby_stat *status);
/* Follows no link. */
int cby_stat_at(int dir, const char *name, struct cby_stat *status);
int cby_stat_path(const char *path, struct cby_stat *status);
int cby_lstat_path(const char *path, struct cby_stat *status);

/* cby_stat_at, or cby_stat_fd when name is "", with the mount's id where the system has one. */
int cby_stat_with_mount(int dir, const char *name, struct cby_stat *status);

static inline bool cby_same_inode(const struct cby_stat *a, const struct cby_stat *b)
{
    return a->device == b->device && a->inode == b->inode;
}

bool cby_same_mount(const struct cby_stat *a, const struct cby_stat *b);

/* The type in a st_mode. */
cubby_type cby_type_of(mode_t mode);

/* "a symlink", "a FIFO" and so on, for messages. */
const char *cby_type_name(cubby_type type);

#endif
