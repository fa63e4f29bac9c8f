/* stat(2) and its kin. */
#include "os/stat.h"

#include <fcntl.h>

#if CBY_DARWIN
#define st_mtim st_mtimespec
#endif

cubby_type cby_type_of(mode_t mode)
{
    switch (mode & S_IFMT) {
    case S_IFREG:
        return CUBBY_TYPE_FILE;
    case S_IFDIR:
        return CUBBY_TYPE_DIRECTORY;
    case S_IFLNK:
        return CUBBY_TYPE_SYMLINK;
    case S_IFIFO:
        return CUBBY_TYPE_FIFO;
    case S_IFSOCK:
        return CUBBY_TYPE_SOCKET;
    default:
        return CUBBY_TYPE_DEVICE;
    }
}

/* Passes on the result of the call that filled found. */
static int convert(int result, const struct stat *found, struct cby_stat *status)
{
    if (result < 0)
        return -1;
    *status = (struct cby_stat){
        .type = cby_type_of(found->st_mode),
        .mode = found->st_mode & 07777,
        .uid = found->st_uid,
        .gid = found->st_gid,
        .size = found->st_size,
        .blocks = found->st_blocks,
        .links = found->st_nlink,
        .device = (uint64_t)found->st_dev,
        .inode = found->st_ino,
        .mtime_seconds = found->st_mtim.tv_sec,
        .mtime_nanoseconds = found->st_mtim.tv_nsec,
    };
    return 0;
}

int cby_stat_fd(int fd, struct cby_stat *status)
{
    struct stat found;

    return convert(CBY_RETRY(fstat(fd, &found)), &found, status);
}

int cby_stat_at(int dir, const char *name, struct cby_stat *status)
{
    struct stat found;

    return convert(CBY_RETRY(fstatat(dir, name, &found, AT_SYMLINK_NOFOLLOW)), &found, status);
}

int cby_stat_path(const char *path, struct cby_stat *status)
{
    struct stat found;

    return convert(CBY_RETRY(stat(path, &found)), &found, status);
}

int cby_lstat_path(const char *path, struct cby_stat *status)
{
    struct stat found;

    return convert(CBY_RETRY(lstat(path, &found)), &found, status);
}
