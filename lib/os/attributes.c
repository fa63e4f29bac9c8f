/* Owners and times, which every Unix sets alike. */
#include "os/attributes.h"

#include <fcntl.h>
#include <unistd.h>

int cby_chown_fd(int fd, uid_t uid, gid_t gid)
{
    return CBY_RETRY(fchown(fd, uid, gid));
}

int cby_chown_at(int dir, const char *name, uid_t uid, gid_t gid)
{
    return CBY_RETRY(fchownat(dir, name, uid, gid, AT_SYMLINK_NOFOLLOW));
}

static struct timespec mtime_of(const struct cby_stat *status)
{
    return (struct timespec){.tv_sec = (time_t)status->mtime_seconds,
                             .tv_nsec = (long)status->mtime_nanoseconds};
}

int cby_set_mtime_fd(int fd, const struct cby_stat *status)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, mtime_of(status)};

    return CBY_RETRY(futimens(fd, times));
}

int cby_set_mtime_at(int dir, const char *name, const struct cby_stat *status)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, mtime_of(status)};

    return CBY_RETRY(utimensat(dir, name, times, AT_SYMLINK_NOFOLLOW));
}
