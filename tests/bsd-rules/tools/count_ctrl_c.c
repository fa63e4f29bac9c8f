/*
 * count_ctrl_c type WRAPPER... count_ctrl_c count: runs WRAPPER on a new terminal, types Ctrl-C
 * once, and exits with the number of times that WRAPPER's command got SIGINT.
 *
 * Two signals that are pending together merge, so the wrapper is kept stopped until the command
 * has taken the terminal's. SIGUSR2, which the wrapper passes on after SIGINT, ends the count.
 */
#include <err.h>
#include <pty.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120
#define TROUBLE 99

static int count(void)
{
    sigset_t wanted;
    int number, seen = 0;

    (void)sigemptyset(&wanted);
    (void)sigaddset(&wanted, SIGINT);
    (void)sigaddset(&wanted, SIGUSR2);
    (void)sigprocmask(SIG_BLOCK, &wanted, NULL);
    while (write(STDERR_FILENO, "\a", 1) == 1 && sigwait(&wanted, &number) == 0) {
        if (number == SIGUSR2)
            return seen;
        seen++;
    }
    return TROUBLE;
}

static void wait_for_bell(int terminal)
{
    char byte = '\0';

    while (byte != '\a') {
        if (read(terminal, &byte, 1) != 1)
            errx(TROUBLE, "the command ended early");
    }
}

static int type(char **wrapper)
{
    int terminal, status;
    pid_t pid = forkpty(&terminal, NULL, NULL, NULL);

    if (pid == 0) {
        (void)signal(SIGINT, SIG_DFL);
        execvp(*wrapper, wrapper);
    }
    if (pid <= 0)
        err(TROUBLE, "%s", *wrapper);
    wait_for_bell(terminal);
    if (kill(pid, SIGSTOP) < 0 || waitpid(pid, &status, WUNTRACED) < 0 ||
        write(terminal, "\3", 1) < 0)
        err(TROUBLE, "cannot type");
    wait_for_bell(terminal);
    if (kill(pid, SIGCONT) < 0 || sleep(1) != 0 || kill(pid, SIGUSR2) < 0 ||
        waitpid(pid, &status, 0) < 0)
        err(TROUBLE, "cannot end the command");
    return WIFEXITED(status) ? WEXITSTATUS(status) : TROUBLE;
}

int main(int argc, char **argv)
{
    (void)alarm(LIFETIME_SECONDS);
    return argc > 2 && strcmp(argv[1], "type") == 0 ? type(argv + 2) : count();
}
