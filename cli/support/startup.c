/* Makes sure that the standard descriptors are open. */
#include "support/startup.h"

#include "support/exit_status.h"
#include "support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/*
 * Opens /dev/null on each closed standard descriptor, which the next open would otherwise take. It
 * is opened in the wrong direction, so that using the descriptor still fails.
 */
static bool reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        int direction = fd == STDIN_FILENO ? O_WRONLY : O_RDONLY;

        if (fcntl(fd, F_GETFD) < 0 && errno == EBADF && open("/dev/null", direction) != fd)
            return false;
    }
    return true;
}

int startup_prepare(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    return reserve_standard_descriptors() ? EXIT_YES : cli_fail_errno("/dev/null");
}

const char *startup_getenv(const char *name)
{
    return getenv(name);
}
