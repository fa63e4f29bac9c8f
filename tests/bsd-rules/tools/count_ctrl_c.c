/*
 * count_ctrl_c type WRAPPER... count_ctrl_c count: runs WRAPPER on a new terminal, types Ctrl-C
 * once, and exits with the number of times that WRAPPER's command got SIGINT. With
 * `send` for `type`, it sends SIGINT to the wrapper alone instead.
 *
 * Two signals that are pending together merge, so the wrapper is kept stopped until the command
 * has taken the terminal's. SIGUSR2, which the wrapper passes on after SIGINT, ends the count.
 */
#include "support/child.h"

#include <err.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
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

static int interrupt(char **wrapper, bool by_typing)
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
    if (by_typing) {
        /* The wrapper may still be preparing when its command is ready. */
        (void)sleep(1);
        signal_child(pid, SIGSTOP);
        if (waitpid(pid, &status, WUNTRACED) < 0 || write(terminal, "\3", 1) < 0)
            err(TROUBLE, "cannot type");
    } else {
        signal_child(pid, SIGINT);
    }
    wait_for_bell(terminal);
    signal_child(pid, SIGCONT);
    (void)sleep(1);
    signal_child(pid, SIGUSR2);
    if (waitpid(pid, &status, 0) < 0)
        err(TROUBLE, "cannot end the command");
    return WIFEXITED(status) ? WEXITSTATUS(status) : TROUBLE;
}

int main(int argc, char **argv)
{
    (void)alarm(LIFETIME_SECONDS);
    if (argc < 3 || strcmp(argv[1], "count") == 0)
        return count();
    return interrupt(argv + 2, strcmp(argv[1], "type") == 0);
}
