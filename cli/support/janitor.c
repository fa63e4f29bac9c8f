/* Forks the janitor, which sleeps on a pipe. */
#include "support/janitor.h"

#include "base/advice.h"
#include "support/child.h"
#include "support/exit_status.h"
#include "support/message.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a session of its own and with every signal blocked, it outlives whatever ends the command. */
_Noreturn static void stand_by(int fd, cubby_scratch *scratch)
{
    char byte;

    (void)setsid();
    (void)close(STDIN_FILENO);
    (void)close(STDOUT_FILENO);
    while (read(fd, &byte, 1) > 0)
        continue;
    _exit(cubby_scratch_close(&scratch, NULL) < 0);
}

static pid_t fork_janitor(int read_end, int lifeline, cubby_scratch *scratch)
{
    sigset_t all, before;

    (void)sigfillset(&all);
    (void)sigprocmask(SIG_SETMASK, &all, &before);

    pid_t pid = fork();

    if (pid == 0) {
        (void)close(lifeline);
        stand_by(read_end, scratch);
    }
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

int janitor_start(struct janitor *janitor, cubby_scratch *scratch)
{
    int ends[2];

    *janitor = (struct janitor){-1, -1};
    if (pipe(ends) < 0)
        return cli_fail_errno("cannot make a pipe");
    janitor->lifeline = child_dup(ends[1]);
    (void)close(ends[1]);
    if (janitor->lifeline >= 0)
        janitor->pid = fork_janitor(ends[0], janitor->lifeline, scratch);

    int status = janitor->pid > 0  ? EXIT_YES
                 : errno == EAGAIN ? cli_fail_errno("cannot start a process: " CBY_OUT_OF_PROCESSES)
                                   : cli_fail_errno("cannot start a process");

    (void)close(ends[0]);
    return status;
}

void janitor_stop(struct janitor *janitor)
{
    if (janitor->pid > 0 && kill(janitor->pid, SIGKILL) == 0) {
        while (waitpid(janitor->pid, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (janitor->lifeline >= 0)
        (void)close(janitor->lifeline);
    *janitor = (struct janitor){-1, -1};
}
