/* Waiting, and telling a person at a terminal what for. */
#ifndef CLI_WAITING_H
#define CLI_WAITING_H

#include "support/target.h"

/*
 * Steps the wait to its end. Returns EXIT_YES, or the status of a failure that it has printed.
 * kind is the status item whose holders stand in the way: "lock", "once", "server" or "flag".
 */
int waiting_finish(const struct target *target, cubby_wait *wait, const char *kind);

#endif
