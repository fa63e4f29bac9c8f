/* Passes the signals that we get on to CMD, so that each reaches it once. */
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <sys/types.h>

/* Call it before making the child. A signal that was ignored at start-up stays ignored. */
void signals_catch(void);

/* In the new child: restores the default actions, and dies of a signal that came before it did. */
void signals_reset_in_child(void);

/* Starts passing signals on, those that came since signals_catch included. */
void signals_forward_to(pid_t pid);

void signals_stop_forwarding(void);

/*
 * If status says that CMD ended because of a SIGINT or SIGQUIT that we got too, ends this process
 * by that signal. A shell takes any exit to mean that Ctrl-C was handled, and goes on with its
 * script.
 */
void signals_die_if_interrupted(int status);

#endif
