/*
 * Nothing is blocked while the child is made. A blocked Ctrl-C would stay pending in us alone, and
 * we could not tell later whether the child had been there to get it too.
 */
#include "support/signals.h"

#include "os/terminal.h"
#include "support/exit_status.h"
#include "support/witness.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum origin {
    NOT_RECEIVED,
    SENT_TO_US,
    SENT_TO_GROUP, /* as a terminal's are */
};

static struct forwarded {
    int number;
    bool is_caught;
    volatile sig_atomic_t origin; /* of the latest one */
} forwarded[] = {{.number = SIGTERM}, {.number = SIGHUP},  {.number = SIGINT},
                 {.number = SIGQUIT}, {.number = SIGUSR1}, {.number = SIGUSR2}};

#define FORWARDED_COUNT (sizeof(forwarded) / sizeof(*forwarded))

static volatile sig_atomic_t child;

static struct forwarded *find(int number)
{
    for (size_t i = 0; i < FORWARDED_COUNT; i++) {
        if (forwarded[i].number == number)
            return &forwarded[i];
    }
    return NULL;
}

/*
 * In our group, CMD has had the group's signal already. If it leads another, that whole group gets
 * the signal, as from a terminal: a shell there acts on it only once its own child has ended.
 */
static void pass_on(const struct forwarded *received)
{
    if (received->origin == SENT_TO_US) {
        (void)kill(child, received->number);
        return;
    }

    pid_t group = getpgid(child);

    if (group != getpgrp())
        (void)kill(group == child ? -group : child, received->number);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    struct forwarded *received = find(number);
    int saved = errno;

    (void)context;
    received->origin = cby_signal_is_from_terminal(info) || witnesses_saw_group_signal(number)
                           ? SENT_TO_GROUP
                           : SENT_TO_US;
    if (child > 0)
        pass_on(received);
    errno = saved;
}

void signals_catch(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART}, old;

    (void)sigfillset(&action.sa_mask);
    for (struct forwarded *each = forwarded; each < forwarded + FORWARDED_COUNT; each++) {
        each->is_caught = sigaction(each->number, &action, &old) == 0 && old.sa_handler != SIG_IGN;
        if (!each->is_caught) {
            (void)signal(each->number, SIG_IGN);
            each->origin = NOT_RECEIVED;
        }
    }
    /* While SIGCHLD is ignored, the kernel discards CMD's exit status. */
    (void)signal(SIGCHLD, SIG_DFL);
}

void signals_reset_in_child(void)
{
    for (struct forwarded *each = forwarded; each < forwarded + FORWARDED_COUNT; each++) {
        if (each->is_caught)
            (void)signal(each->number, SIG_DFL);
        if (each->origin != NOT_RECEIVED)
            (void)kill(getpid(), each->number);
    }
}

void signals_forward_to(pid_t pid)
{
    sigset_t all, before;

    (void)sigfillset(&all);
    (void)sigprocmask(SIG_SETMASK, &all, &before);
    child = pid;
    for (struct forwarded *each = forwarded; each < forwarded + FORWARDED_COUNT; each++) {
        if (each->origin != NOT_RECEIVED)
            pass_on(each);
    }
    if (!CBY_KERNEL_MARKS_TERMINAL_SIGNALS)
        witnesses_start();
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
}

void signals_stop_forwarding(void)
{
    child = 0;
}

void signals_die_if_interrupted(int status)
{
    int number = status - EXIT_SIGNAL_BASE;

    if ((number != SIGINT && number != SIGQUIT) || find(number)->origin == NOT_RECEIVED)
        return;
    /* Our core file would replace CMD's. */
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}
