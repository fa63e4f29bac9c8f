/*
 * The supervisor process. Everything but cby_supervisor_start runs in a forked copy of the caller,
 * which may have had threads. So it takes none of stdio's locks, allocates only for an error's
 * text, and keeps every signal blocked so that none of the caller's handlers runs.
 */
#include "daemon/supervisor.h"

#include "daemon/socket.h"
#include "os/bsd.h"
#include "os/byte_lock.h"
#include "os/clock.h"
#include "os/cloexec.h"
#include "os/fd.h"
#include "os/file.h"
#include "os/process.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHORTEST_POLL (CBY_MILLISECOND / 2)
#define LONGEST_POLL (250 * CBY_MILLISECOND)

static const int forwarded[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2};

/* Ignore EPIPE: the starter may have exited. Retry ENOMEM: a live starter waits for this. */
static void send_all(int fd, const void *data, size_t size)
{
    while (cby_write_all(fd, data, size) < 0 && errno == ENOMEM)
        (void)cby_sleep(-1, SHORTEST_POLL);
}

static void send_status(const struct cby_supervisor *supervisor, struct cby_start_status report)
{
    send_all(supervisor->status_fd, &report, sizeof(report));
}

/* Moves our descriptors to 0, 1, 2... and closes all the caller's. */
static int arrange_descriptors(struct cby_supervisor *supervisor)
{
    int errors = supervisor->log,
        listener = supervisor->listener >= 0 ? supervisor->listener : supervisor->input;
    int *kept[] = {&supervisor->input,
                   &supervisor->log,
                   &errors,
                   &listener,
                   &supervisor->status_fd,
                   &supervisor->lock->root->fd,
                   &supervisor->lock->lockdir.dir,
                   &supervisor->lock->lockdir.fifo,
                   &supervisor->lock->lockdir.token_fifo};
    /* The last one is there only where byte locks are FIFOs. */
    const int count =
        (int)(sizeof(kept) / sizeof(*kept)) - (supervisor->lock->lockdir.token_fifo < 0);

    for (int i = 0; i < count; i++) {
        int copy = cby_dup_inheritable(*kept[i], count);

        if (copy < 0)
            return -1;
        *kept[i] = copy;
    }
    for (int i = 0; i < count; i++) {
        bool inherited =
            i < CBY_ACTIVATED_FD || (i == CBY_ACTIVATED_FD && supervisor->listener >= 0);

        if (CBY_RETRY(dup2(*kept[i], i)) < 0 || cby_set_inheritable(i, inherited) < 0)
            return -1;
        *kept[i] = i;
    }
    cby_close_from(count);
    return 0;
}

static void set_handler(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};

    (void)sigaction(signal_number, &action, NULL);
}

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

_Noreturn static void become_server(const struct cby_supervisor *supervisor, int failures)
{
    sigset_t none;

    if (supervisor->listen_pid != NULL)
        (void)snprintf(supervisor->listen_pid, CBY_PID_DIGITS + 1, "%ld", (long)getpid());
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    environ = (char **)supervisor->environment;
    execvp(supervisor->argv[0], supervisor->argv);

    int code = errno;

    send_all(failures, &code, sizeof(code));
    _exit(127);
}

/* Returns once the server has been executed, or -1 with the reason in *report. */
static pid_t start_server(const struct cby_supervisor *supervisor, struct cby_start_status *report)
{
    int ends[2], code;

    for (int signal_number = 1; signal_number < NSIG; signal_number++)
        set_handler(signal_number, SIG_DFL);
    /* Some systems discard a signal that is ignored by default, even while it is blocked. */
    set_handler(SIGCHLD, do_nothing);

    pid_t server = cby_pipe(ends) < 0 ? -1 : fork();

    *report = (struct cby_start_status){CBY_START_FAULT, errno};
    if (server == 0)
        become_server(supervisor, ends[1]);
    if (server < 0)
        return -1;
    cby_close(&ends[1]);

    bool failed = cby_read(ends[0], &code, sizeof(code)) == (ssize_t)sizeof(code);

    cby_close(&ends[0]);
    if (!failed)
        return server;
    *report = (struct cby_start_status){CBY_START_CANNOT_RUN, code};
    (void)CBY_RETRY(waitpid(server, NULL, 0));
    return -1;
}

static void forward_signal(pid_t server, bool may_block)
{
    sigset_t wanted, pending;
    int signal_number;

    (void)sigemptyset(&wanted);
    (void)sigaddset(&wanted, SIGCHLD);
    (void)sigpending(&pending);
    for (size_t i = 0; i < sizeof(forwarded) / sizeof(*forwarded); i++) {
        (void)sigaddset(&wanted, forwarded[i]);
        may_block |= sigismember(&pending, forwarded[i]) == 1;
    }
    if (may_block && sigwait(&wanted, &signal_number) == 0 && signal_number != SIGCHLD)
        (void)kill(server, signal_number);
}

/* True once the starter has a report. Faults are reported too, or the start would just time out. */
static bool report_if_bound(const struct cby_supervisor *supervisor)
{
    cubby_lock *lock = supervisor->lock;
    struct cby_stat status;
    bool found =
        supervisor->listener >= 0 || cby_stat_at(lock->root->fd, supervisor->socket, &status) == 0;

    if (!found && errno == ENOENT)
        return false;
    if (found &&
        cby_byte_lock_set(lock->lockdir.dir, CBY_BYTE_IN_USE, &lock->lockdir.in_use_fifo) == 0)
        send_status(supervisor, (struct cby_start_status){CBY_START_BOUND, 0});
    else
        send_status(supervisor, (struct cby_start_status){CBY_START_FAULT, errno});
    return true;
}

static struct cby_start_status wait_for_server(const struct cby_supervisor *supervisor,
                                               pid_t server)
{
    int64_t started = cby_now();
    bool bound = report_if_bound(supervisor);
    pid_t ended;
    int status;

    while ((ended = CBY_RETRY(waitpid(server, &status, WNOHANG))) == 0) {
        if (!bound) {
            int64_t delay = SHORTEST_POLL + (cby_now() - started) / 16;

            (void)cby_sleep(-1, delay < LONGEST_POLL ? delay : LONGEST_POLL);
            bound = report_if_bound(supervisor);
        }
        forward_signal(server, bound);
    }
    if (ended < 0)
        return (struct cby_start_status){CBY_START_FAULT, errno};
    return (struct cby_start_status){CBY_START_EXITED, WIFSIGNALED(status) ? 128 + WTERMSIG(status)
                                                                           : WEXITSTATUS(status)};
}

/* Failures go to the log. */
static void clean_up(const struct cby_supervisor *supervisor)
{
    struct cby_lockdir *lockdir = &supervisor->lock->lockdir;
    cubby_error *error = NULL;

    if (cby_byte_lock_clear(lockdir->dir, CBY_BYTE_IN_USE, &lockdir->in_use_fifo) < 0)
        (void)cby_root_fail_errno(lockdir->root, lockdir->entry, "untag the server's lock", &error);
    if (cby_lockdir_check(lockdir, &error) == 0)
        (void)cby_socket_remove_stale(lockdir->root, supervisor->socket, &error);
    if (cby_lockdir_release(lockdir, &error) < 0 &&
        cby_write_all(STDERR_FILENO, error->message, strlen(error->message)) == 0)
        (void)cby_write_all(STDERR_FILENO, "\n", 1);
}

_Noreturn static void supervise(struct cby_supervisor *supervisor)
{
    struct cby_start_status report;

    if (arrange_descriptors(supervisor) < 0) {
        report = (struct cby_start_status){CBY_START_FAULT, errno};
        /*
         * Unlink the socket: it listens until we exit, and a retrying starter must not connect to
         * it.
         */
        if (supervisor->listener >= 0)
            (void)cby_unlink_at(supervisor->lock->root->fd, supervisor->socket);
        send_status(supervisor, report);
        _exit(1);
    }

    pid_t server = start_server(supervisor, &report);

    /* The listener would outlive a dead server, and the directory would keep its mount busy. */
    (void)close(CBY_ACTIVATED_FD);
    (void)!chdir("/");
    cby_set_process_name("cubby-supervise");
    if (server > 0)
        report = wait_for_server(supervisor, server);
    clean_up(supervisor);
    send_status(supervisor, report);
    _exit(0);
}

/* The second fork leaves the caller no child, and the supervisor no way to gain a terminal. */
_Noreturn static void detach(struct cby_supervisor *supervisor)
{
    pid_t child = setsid() < 0 ? -1 : fork();

    if (child == 0)
        supervise(supervisor);
    if (child < 0)
        send_status(supervisor, (struct cby_start_status){CBY_START_FAULT, errno});
    _exit(0);
}

int cby_supervisor_start(struct cby_supervisor *supervisor)
{
    sigset_t all, before;

    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);

    pid_t child = fork();
    int code = errno;

    if (child == 0)
        detach(supervisor);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    /*
     * Ignore waitpid's failure: the caller may reap children itself, and the pipe has the result.
     */
    if (child > 0)
        (void)CBY_RETRY(waitpid(child, NULL, 0));
    errno = code;
    return child < 0 ? -1 : 0;
}
