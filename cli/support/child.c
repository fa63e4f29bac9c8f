/* Spawning CMD and standing in for it until it ends. */
#include "support/child.h"

#include "os/terminal.h"
#include "support/exit_status.h"
#include "support/message.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* POSIX has the program declare environ. Only some C libraries declare it too. */
extern char **environ; /* NOLINT(readability-redundant-declaration) */

static const int forwarded[] = {SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t child;

static void forward(int signal_number, siginfo_t *info, void *context)
{
    int saved = errno;

    (void)context;
    /* The terminal has sent those to CMD as well. */
    if (child > 0 && !cby_signal_is_from_terminal(info))
        (void)kill(child, signal_number);
    errno = saved;
}

/* A signal that we were told to ignore, as by nohup(1), stays ignored for CMD too. */
static void start_forwarding(void)
{
    struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART}, old;

    for (size_t i = 0; i < sizeof(forwarded) / sizeof(*forwarded); i++) {
        if (sigaction(forwarded[i], &action, &old) == 0 && old.sa_handler == SIG_IGN)
            (void)sigaction(forwarded[i], &old, NULL);
    }
}

/* Signals are held back until there is a child to pass them to. Returns an errno. */
static int spawn(char **argv)
{
    posix_spawnattr_t attributes;
    sigset_t all, before;
    pid_t pid = 0;
    int code = posix_spawnattr_init(&attributes);

    if (code != 0)
        return code;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_SETMASK, &all, &before);
    /* If it were ignored, CMD's status would be lost. */
    (void)signal(SIGCHLD, SIG_DFL);
    (void)posix_spawnattr_setsigmask(&attributes, &before);
    (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    code = posix_spawnp(&pid, argv[0], NULL, &attributes, argv, environ);
    child = code == 0 ? pid : 0;
    start_forwarding();
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    (void)posix_spawnattr_destroy(&attributes);
    return code;
}

struct ending child_run(char **argv)
{
    int code = spawn(argv), status;

    if (code != 0) {
        errno = code;
        (void)cli_fail_errno("cannot run '%s'", argv[0]);
        return (struct ending){code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, CHILD_NEVER_RAN};
    }
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return (struct ending){cli_fail_errno("cannot wait for '%s'", argv[0]), CHILD_DIED};
    }
    child = 0;
    return WIFSIGNALED(status) ? (struct ending){EXIT_SIGNAL_BASE + WTERMSIG(status), CHILD_DIED}
                               : (struct ending){WEXITSTATUS(status), CHILD_EXITED};
}
