/*
 * A relative address starts at the working directory, which all threads share. So a forked child
 * changes its own, and binds or connects the socket that it shares with the caller.
 */
#include "os/socket_at.h"

#if CBY_BSD

#include "os/cloexec.h"
#include "os/fd.h"
#include "os/socket.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child keeps every signal blocked, so that none of the caller's handlers runs in it. */
static pid_t start_child(int fd, int dir, const char *name, bool as_server, int report)
{
    sigset_t all, before;

    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);

    pid_t child = fork();
    int code = errno;

    if (child == 0) {
        code = fchdir(dir) < 0 || cby_unix_attach(fd, name, as_server) < 0 ? errno : 0;
        _exit(cby_write_all(report, &code, sizeof(code)) < 0);
    }
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = code;
    return child;
}

/* The result comes through a pipe, because the caller may reap children itself. */
static int attach_in_child(int fd, int dir, const char *name, bool as_server)
{
    int ends[2];

    if (cby_pipe(ends) < 0)
        return -1;

    pid_t child = start_child(fd, dir, name, as_server, ends[1]);
    int code = errno;

    cby_close(&ends[1]);
    if (child > 0 && cby_read(ends[0], &code, sizeof(code)) != (ssize_t)sizeof(code))
        code = ECHILD;
    cby_close(&ends[0]);
    if (child > 0)
        (void)CBY_RETRY(waitpid(child, NULL, 0));
    errno = code;
    return code == 0 ? 0 : -1;
}

static int bind_or_connect(int dir, const char *name, bool as_server)
{
    int fd = cby_unix_socket();

    if (fd >= 0 && attach_in_child(fd, dir, name, as_server) < 0)
        cby_close(&fd);
    return fd;
}

int cby_unix_connect_at(int dir, const char *name)
{
    return bind_or_connect(dir, name, false);
}

int cby_unix_bind_at(int dir, const char *name)
{
    return bind_or_connect(dir, name, true);
}

#endif
