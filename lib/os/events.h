/*
 * Waiting for signals and descriptors at once. It changes the whole process, so it is only for a
 * supervisor, which keeps every signal blocked outside cby_await.
 */
#ifndef CBY_OS_EVENTS_H
#define CBY_OS_EVENTS_H

#include "os/system.h"

#include <stdbool.h>
#include <stdint.h>

/* Gives every signal its default action. */
void cby_signals_reset(void);

/* Has the signal end cby_await. */
void cby_signal_catch(int signal_number);

/* Whether the signal has been caught since this was last asked. */
bool cby_signal_take(int signal_number);

/* Sleeps until a descriptor (low-numbered, or -1) is readable, a signal is caught, or delay ends.
 */
int cby_await(int first, int second, int64_t delay);

/* 1 if reading or accepting would not wait, else 0. Any process may ask. */
int cby_is_readable(int fd);

/* Asks for one SIGIO at the next write to a file in dir. False where the system cannot. */
bool cby_signal_next_write(int dir);

#endif
