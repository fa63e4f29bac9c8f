/* Recognises signals that a terminal sent. It is all in this header so the command can use it. */
#ifndef CBY_TERMINAL_H
#define CBY_TERMINAL_H

#include <signal.h>
#include <stdbool.h>

/* Whether the signal came from Ctrl-C or Ctrl-\, not from kill(2). Safe in a signal handler. */
static inline bool cby_signal_is_from_terminal(const siginfo_t *info)
{
    if (info->si_signo != SIGINT && info->si_signo != SIGQUIT)
        return false;
#ifdef SI_KERNEL
    return info->si_code == SI_KERNEL;
#else
    return info->si_pid == 0;
#endif
}

#endif
