/* O_TMPFILE. */
#include "os/nameless.h"

#if CBY_LINUX

#include "os/file.h"
#include "os/proc.h"

#include <unistd.h>

int cby_open_nameless(int dir, int flags, mode_t mode)
{
    int fd = cby_open_at(dir, ".", O_TMPFILE | O_RDWR | flags, mode);

    /* ext4 answers EPERM in a directory that was removed. Creating a name there tells why. */
    return fd < 0 && (errno == EOPNOTSUPP || errno == EISDIR || errno == EPERM) ? cby_unsupported()
                                                                                : fd;
}

int cby_link_nameless(int fd, int dir, const char *name)
{
    char path[CBY_FD_PATH_SIZE];
    int result = CBY_RETRY(linkat(fd, "", dir, name, AT_EMPTY_PATH));

    /* Before Linux 6.10, AT_EMPTY_PATH takes a capability. */
    if (result < 0 && errno == ENOENT && cby_fd_path_checked(path, fd) == 0)
        result = CBY_RETRY(linkat(AT_FDCWD, path, dir, name, AT_SYMLINK_FOLLOW));
    return result < 0 && errno == EPERM ? cby_unsupported() : result;
}

#endif
