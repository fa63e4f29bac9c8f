/* Spawns CMD, forwards signals to it, and waits for it to end. */
#include "support/child.h"

#include "os/terminal.h"
#include "support/exit_status.h"
#include "support/message.h"
#include "support/witness.h"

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
    /* Do not forward a signal from the terminal: CMD is in our process group, and got it too. */
    if (child > 0 && !cby_signal_is_from_terminal(info) &&
        !witnesses_saw_group_signal(signal_number))
        (void)kill(child, signal_number);
    errno = saved;
}

/* Installs the handler, except for signals that were ignored at start-up, as under nohup(1). */
static void start_forwarding(void)
{
    struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART}, old;

    if (!CBY_KERNEL_MARKS_TERMINAL_SIGNALS && child > 0) {
        (void)sigfillset(&action.sa_mask);
        witnesses_start();
    }
    for (size_t i = 0; i < sizeof(forwarded) / sizeof(*forwarded); i++) {
        if (sigaction(forwarded[i], &action, &old) == 0 && old.sa_handler == SIG_IGN)
            (void)sigaction(forwarded[i], &old, NULL);
    }
}

/* Blocks signals until there is a child to forward them to. Returns 0 or an errno. */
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
    /* Reset SIGCHLD: while it is ignored, the kernel discards CMD's exit status. */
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

struct child_result child_run(char **argv)
{
    int code = spawn(argv), status;

    if (code != 0) {
        errno = code;
        (void)cli_fail_errno("cannot run '%s'", argv[0]);
        return (struct child_result){code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN,
                                     CHILD_NEVER_RAN};
    }
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return (struct child_result){cli_fail_errno("cannot wait for '%s'", argv[0]),
                                         CHILD_DIED};
    }
    child = 0;
    return WIFSIGNALED(status)
               ? (struct child_result){EXIT_SIGNAL_BASE + WTERMSIG(status), CHILD_DIED}
               : (struct child_result){WEXITSTATUS(status), CHILD_EXITED};
}
