/* Starting a child with given descriptors. */
#include "os/child.h"

#include "os/fd.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each descriptor is first copied above all the targets, or one dup2 could overwrite the next. */
static int copy_above(int fd, int count)
{
    return CBY_RETRY(fcntl(fd, F_DUPFD_CLOEXEC, count));
}

static int spawn_blocked(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                         char *const *argv, char *const *environment)
{
    posix_spawnattr_t attributes;
    sigset_t all;
    int code = posix_spawnattr_init(&attributes);

    if (code != 0)
        return code;
    (void)sigfillset(&all);
    (void)posix_spawnattr_setsigmask(&attributes, &all);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    code = posix_spawn(child, path, actions, &attributes, argv, environment);
    (void)posix_spawnattr_destroy(&attributes);
    return code;
}

pid_t cby_spawn(const char *path, char *const *argv, char *const *environment, const int *fds,
                int count)
{
    posix_spawn_file_actions_t actions;
    int copies[CBY_MOST_CHILD_FDS], copied = 0;
    int code = posix_spawn_file_actions_init(&actions);
    pid_t child = -1;

    if (code == 0) {
        for (; code == 0 && copied < count; copied++) {
            copies[copied] = copy_above(fds[copied], count);
            code = copies[copied] < 0
                       ? errno
                       : posix_spawn_file_actions_adddup2(&actions, copies[copied], copied);
        }
        if (code == 0)
            code = spawn_blocked(&child, path, &actions, argv, environment);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    while (copied > 0)
        cby_close(&copies[--copied]);
    errno = code;
    return code == 0 ? child : -1;
}

int cby_move_descriptors(int *fds, int count)
{
    for (int i = 0; i < count; i++) {
        int copy = copy_above(fds[i], count);

        if (copy < 0)
            return -1;
        fds[i] = copy;
    }
    for (int i = 0; i < count; i++) {
        if (CBY_RETRY(dup2(fds[i], i)) < 0)
            return -1;
    }
    return 0;
}

bool cby_has_grown_to(long bytes)
{
    struct rusage usage = {0};

    (void)getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss >= (CBY_DARWIN ? bytes : bytes / 1024);
}
