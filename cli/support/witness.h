/*
 * Tells a signal to our whole process group, such as Ctrl-C's, from one to us, where the kernel
 * does not. Two idle children are the witnesses: one in the group, and one outside it, which only
 * something like killall(1) reaches.
 */
#ifndef CLI_WITNESS_H
#define CLI_WITNESS_H

#include <stdbool.h>

/* Call it with every signal blocked. It does nothing without a terminal. They end when we do. */
void witnesses_start(void);

/* Whether the group got the signal that we just got. Safe in a handler that is not re-entered. */
bool witnesses_saw_group_signal(int signal_number);

#endif
