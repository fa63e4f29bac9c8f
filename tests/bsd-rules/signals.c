/*
 * What a handler learns of a signal. XNU gives every signal but SIGCHLD the code 0 and the pid of
 * whichever process was running, so Ctrl-C looks like a kill(2) from the terminal emulator:
 * psignal_internal. FreeBSD marks a terminal's signals with SI_KERNEL, as Linux does:
 * tty_signal_pgrp.
 */
#include "bsd-rules/rules.h"

#include <signal.h>

/* Linux does not say who wrote to the terminal, so init stands in for the emulator. */
#define EMULATOR_PID 1

typedef void handler_fn(int number, siginfo_t *info, void *context);

static handler_fn *_Atomic handlers[NSIG];

static void deliver(int number, siginfo_t *info, void *context)
{
    if (info->si_code == SI_KERNEL)
        info->si_pid = EMULATOR_PID;
    info->si_code = 0;
    handlers[number](number, info, context);
}

static bool takes_info(const struct sigaction *action)
{
    return action != NULL && (action->sa_flags & SA_SIGINFO) != 0 &&
           action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

WRAP(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
    if (FREEBSD || number <= 0 || number >= NSIG || number == SIGCHLD)
        return linux_sigaction(number, action, old);

    handler_fn *previous = handlers[number];
    struct sigaction indirect;

    if (takes_info(action)) {
        handlers[number] = action->sa_sigaction;
        indirect = *action;
        indirect.sa_sigaction = deliver;
        action = &indirect;
    }
    if (linux_sigaction(number, action, old) < 0)
        return -1;
    if (old != NULL && old->sa_sigaction == deliver)
        old->sa_sigaction = previous;
    return 0;
}
