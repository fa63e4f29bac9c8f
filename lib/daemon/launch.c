/*
 * A fork keeps its parent's memory, mapped files and their locks for as long as the server runs,
 * and takes long in a large process. So it is the last resort.
 */
#include "daemon/launch.h"

#include "base/advice.h"
#include "daemon/command.h"
#include "daemon/supervisor_state.h"
#include "os/bsd.h"
#include "os/child.h"
#include "os/file.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

/* Below this size, that the supervisor is a fork is not worth a warning. */
#define LARGE_PROCESS (64L << 20)

/* Whether this program has called cubby_supervise, and so can be its own supervisor. */
static atomic_bool can_supervise;

static bool is_privileged(void)
{
    return getuid() != geteuid() || getgid() != getegid();
}

/* The second fork leaves the caller no child, and the supervisor no way to gain a terminal. */
_Noreturn static void detach(char *const *arguments)
{
    pid_t child = setsid() < 0 ? -1 : fork();

    if (child == 0)
        cby_supervise(arguments);
    if (child < 0) {
        int code = errno;

        /* An activated socket listens until we exit, and a retrying starter must not reach it. */
        (void)cby_unlink_at(CBY_FD_ROOT, arguments[CBY_ARG_SOCKET]);
        (void)cby_send_report(CBY_FD_STATUS, (struct cby_start_status){CBY_START_FAULT, code});
    }
    _exit(0);
}

void cubby_supervise(int argc, char **argv)
{
    if (argc <= CBY_ARG_COMMAND || strcmp(argv[CBY_ARG_NAME], CBY_SUPERVISOR_NAME) != 0) {
        atomic_store(&can_supervise, true);
        return;
    }
    if (is_privileged() || strcmp(argv[CBY_ARG_OPTION], CBY_SUPERVISE_OPTION) != 0)
        _exit(2);
    detach(argv);
}

/* False if the child failed. If the caller reaps children itself, the status pipe tells instead. */
static bool reap(pid_t child)
{
    int status = 0;

    (void)CBY_RETRY(waitpid(child, &status, 0));
    return !WIFEXITED(status) || WEXITSTATUS(status) == 0;
}

static bool run(const char *path, const struct cby_launch *launch)
{
    pid_t child =
        cby_spawn(path, launch->arguments, launch->environment, launch->fds, CBY_FD_COUNT);

    return child > 0 && reap(child);
}

_Noreturn static void supervise_in_fork(struct cby_launch *launch)
{
    if (cby_move_descriptors(launch->fds, CBY_FD_COUNT) < 0) {
        int code = errno;

        (void)cby_unlink_at(launch->fds[CBY_FD_ROOT], launch->arguments[CBY_ARG_SOCKET]);
        (void)cby_send_report(launch->fds[CBY_FD_STATUS],
                              (struct cby_start_status){CBY_START_FAULT, code});
        _exit(0);
    }
    environ = launch->environment;
    detach(launch->arguments);
}

static int fork_caller(const cubby_root *root, struct cby_launch *launch, cubby_error **error)
{
    sigset_t all, before;

    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);

    pid_t child = fork();
    int code = errno;

    if (child == 0)
        supervise_in_fork(launch);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = code;
    if (child < 0)
        return cby_root_fail_errno(
            root, launch->arguments[CBY_ARG_SOCKET],
            code == EAGAIN ? "fork the server: " CBY_OUT_OF_PROCESSES : "fork the server", error);
    (void)reap(child);
    return 0;
}

/* This is no failure even for a strict caller, whose starts worked before there was a command. */
static int warn_of_fork(const cubby_root *root, const char *path, const char *refusal,
                        cubby_error **error)
{
    struct cby_reporter lenient = root->reporter;

    lenient.strict = false;
    if (*path == '\0' || !cby_has_grown_to(LARGE_PROCESS))
        return 0;
    return cby_warn(&lenient, error, CUBBY_REASON_UNSAFE, path,
                    "this command %s, so the server's supervisor is a copy of this process, and "
                    "keeps its memory for as long as the server runs",
                    refusal);
}

int cby_launch(const cubby_root *root, struct cby_launch *launch, cubby_error **error)
{
    struct cby_command command;

    if (is_privileged())
        return fork_caller(root, launch, error);

    const char *self = atomic_load(&can_supervise) ? cby_own_program() : NULL;

    if (self != NULL && run(self, launch))
        return 0;

    /* Our own path may by now lead to another file, so it is checked as any other command is. */
    char own[PATH_MAX];
    bool is_own = *launch->command == '\0' && atomic_load(&can_supervise) &&
                  cby_program_path(getpid(), own, sizeof(own));

    cby_command_find(root, is_own ? own : launch->command, &command);

    int result = 0;

    if (command.refusal != NULL || !run(command.path, launch)) {
        result = warn_of_fork(root, command.path != NULL ? command.path : launch->command,
                              command.refusal != NULL ? command.refusal : "cannot be run", error);
        if (result == 0)
            result = fork_caller(root, launch, error);
    }
    free(command.path);
    return result;
}
