/* stat(2), together with the mount that a file is on. These return as system calls do. */
#ifndef CBY_OS_STAT_H
#define CBY_OS_STAT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct cby_status {
    struct stat stat;
    bool has_mount_id; /* without one, a bind mount of the same file system goes unseen */
    uint64_t mount_id;
};

/* Describes the entry name of the directory fd, following no link; or, for "", fd itself. */
int cby_status_at(int fd, const char *name, struct cby_status *status);

bool cby_same_mount(const struct cby_status *a, const struct cby_status *b);

#endif
