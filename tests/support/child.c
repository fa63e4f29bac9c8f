/* A checked fork and a checked kill. */
#include "support/child.h"

#include <err.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t fork_child(void)
{
    pid_t pid = fork();

    if (pid < 0) {
        warn("cannot fork");
        _exit(CHILD_FAILURE);
    }
    return pid;
}

/* A child keeps its pid until its parent reaps it, so what waitid finds still holds at the kill. */
void signal_child(pid_t pid, int signal_number)
{
    siginfo_t status;

    if (pid <= 0 || waitid(P_PID, (id_t)pid, &status, WEXITED | WNOHANG | WNOWAIT) < 0) {
        warnx("refusing to signal %ld, which is not an unreaped child", (long)pid);
        _exit(CHILD_FAILURE);
    }
    if (kill(pid, signal_number) < 0) {
        warn("cannot signal %ld", (long)pid);
        _exit(CHILD_FAILURE);
    }
}
