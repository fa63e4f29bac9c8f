/* Helpers for the rules. They keep errno, which the rules are often in the middle of judging. */
#include "bsd-rules/rules.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <time.h>

mode_t type_at(int dir, const char *name)
{
    int saved = errno;
    struct stat status;
    bool found = linux_fstatat64(dir, name, &status, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH) == 0;

    errno = saved;
    return found ? status.st_mode & S_IFMT : 0;
}

bool is_named_fifo(int fd)
{
    int saved = errno;
    struct statfs volume;
    bool named =
        type_at(fd, "") == S_IFIFO && fstatfs(fd, &volume) == 0 && volume.f_type != PIPEFS_MAGIC;

    errno = saved;
    return named;
}

void pause_briefly(void)
{
    int saved = errno;

    (void)nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    errno = saved;
}
