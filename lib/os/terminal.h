/* Recognises signals that a terminal sent. It is all in this header so the command can use it. */
#ifndef CBY_TERMINAL_H
#define CBY_TERMINAL_H

#include "os/system.h"

#include <signal.h>
#include <stdbool.h>

/* macOS makes a terminal's signal look like a kill(2) by whoever wrote to the terminal. */
#define CBY_KERNEL_MARKS_TERMINAL_SIGNALS (!CBY_DARWIN)

/* Whether the kernel says that Ctrl-C or Ctrl-\ sent the signal. Safe in a signal handler. */
static inline bool cby_signal_is_from_terminal(const siginfo_t *info)
{
#if CBY_KERNEL_MARKS_TERMINAL_SIGNALS
    return (info->si_signo == SIGINT || info->si_signo == SIGQUIT) && info->si_code == SI_KERNEL;
#else
    (void)info;
    return false;
#endif
}

#endif
