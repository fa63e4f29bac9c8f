/* Wraps sockets, sleeping, processes and the user database. */
#include "fault/wrap.h"

#include <bsd/unistd.h>
#include <poll.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>

#define NEW_DESCRIPTOR (CAN_EMFILE | CAN_ENOMEM)

// clang-format off
WRAP(int, socket, (int domain, int type, int protocol), (domain, type, protocol),
     NEW_DESCRIPTOR | CAN_EACCES, -1, NULL)
WRAP(int, bind, (int fd, __CONST_SOCKADDR_ARG address, socklen_t size), (fd, address, size),
     CREATES, fd, NULL)
WRAP(int, connect, (int fd, __CONST_SOCKADDR_ARG address, socklen_t size), (fd, address, size),
     ON_NAME, fd, NULL)
WRAP(int, listen, (int fd, int backlog), (fd, backlog), CAN_EACCES, fd, NULL)
WRAP(int, accept4, (int fd, __SOCKADDR_ARG address, socklen_t *size, int flags),
     (fd, address, size, flags), NEW_DESCRIPTOR | CAN_EINTR, fd, NULL)
WRAP(int, getsockopt, (int fd, int level, int name, void *value, socklen_t *size),
     (fd, level, name, value, size), CAN_EACCES, fd, NULL)
WRAP(int, getpeereid, (int fd, uid_t *user, gid_t *group), (fd, user, group), CAN_EACCES, fd, NULL)
WRAP(int, pipe2, (int ends[2], int flags), (ends, flags), NEW_DESCRIPTOR, -1, NULL)
WRAP(int, inotify_init1, (int flags), (flags), NEW_DESCRIPTOR, -1, NULL)
WRAP(int, inotify_add_watch, (int fd, const char *path, uint32_t mask), (fd, path, mask),
     CAN_ENOSPC | CAN_ENOMEM | CAN_EACCES, -1, path)
WRAP(int, execvp, (const char *path, char *const argv[]), (path, argv),
     CAN_EIO | CAN_EACCES | NEW_DESCRIPTOR, -1, path)
WRAP(pid_t, waitpid, (pid_t pid, int *status, int flags), (pid, status, flags), CAN_EINTR, -1, NULL)
WRAP(int, pselect, (int count, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *span,
     const sigset_t *mask), (count, in, out, odd, span, mask), CAN_ENOMEM, -1, NULL)
// clang-format on

WRAPPER(poll);
WRAPPER(nanosleep);
WRAPPER(fork);
WRAPPER(posix_spawn);
WRAPPER(posix_spawn_file_actions_adddup2);
WRAPPER(getpwuid_r);

int fault_poll(struct pollfd *watched, nfds_t count, int timeout)
{
    if (STRIKES(CAN_ENOMEM | CAN_EINTR, -1, NULL))
        return -1;
    note_sleep();
    return poll(watched, count, timeout);
}

int fault_nanosleep(const struct timespec *span, struct timespec *left)
{
    if (STRIKES(CAN_EINTR, -1, NULL))
        return -1;
    note_sleep();
    return nanosleep(span, left);
}

pid_t fault_fork(void)
{
    pid_t child = STRIKES(CAN_ENOMEM, -1, NULL) ? -1 : fork();

    if (child == 0)
        note_fork();
    return child;
}

int fault_posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                      const posix_spawnattr_t *attributes, char *const argv[], char *const envp[])
{
    if (STRIKES(CAN_ENOMEM | CAN_EACCES, -1, path))
        return errno;
    return posix_spawn(child, path, actions, attributes, argv, envp);
}

int fault_posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int fd, int copy)
{
    if (STRIKES(CAN_ENOMEM, -1, NULL))
        return errno;
    return posix_spawn_file_actions_adddup2(actions, fd, copy);
}

/* The real entry would lead a run to the real home. */
int fault_getpwuid_r(uid_t user, struct passwd *entry, char *storage, size_t size,
                     struct passwd **found)
{
    (void)storage;
    (void)size;
    *found = NULL;
    if (STRIKES(ON_FILE | CAN_EMFILE, -1, NULL))
        return errno;
    *entry = (struct passwd){.pw_uid = user, .pw_dir = (char *)pretend.passwd_home};
    if (pretend.passwd_home != NULL)
        *found = entry;
    return 0;
}
