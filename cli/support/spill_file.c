/* A spill that CMD opens through /dev/fd, or else by its name. */
#include "support/spill_file.h"

#include "support/child.h"
#include "support/exit_status.h"
#include "support/message.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * Whether each open of path reads fd's file from its start. On macOS it shares fd's offset instead.
 * FreeBSD has no such path, nor has Linux without /proc, and 9p cannot reopen a nameless file.
 */
static bool reopens(const char *path, int fd)
{
    struct stat own, found;
    int copy = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_apart = copy >= 0 && fstat(fd, &own) == 0 && fstat(copy, &found) == 0 &&
                    own.st_dev == found.st_dev && own.st_ino == found.st_ino &&
                    lseek(copy, 1, SEEK_SET) == 1 && lseek(fd, 0, SEEK_CUR) == 0;

    if (copy >= 0)
        (void)close(copy);
    return is_apart;
}

int spill_file_open_nameless(cubby_root *root, int *fd, char path[static SPILL_PATH_SIZE])
{
    cubby_error *error = NULL;
    int own;

    *fd = -1;
    if (cubby_spill_open(root, &own, &error) < 0)
        return cli_fail(&error);

    int inherited = child_dup(own);
    int status = inherited >= 0 ? EXIT_YES : cli_fail_errno("the spill file");

    (void)close(own);
    if (inherited < 0)
        return status;
    (void)snprintf(path, SPILL_PATH_SIZE, "/dev/fd/%d", inherited);
    if (reopens(path, inherited))
        *fd = inherited;
    else
        (void)close(inherited);
    return EXIT_YES;
}

bool spill_file_create(const char *path, int *fd)
{
    *fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return *fd >= 0 && fchmod(*fd, 0600) == 0;
}
