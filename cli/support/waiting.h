/* Waits for a lock, flag or server. After a second, it says on a terminal what it waits for. */
#ifndef CLI_WAITING_H
#define CLI_WAITING_H

#include "support/target.h"

/*
 * Runs the wait to its end. Returns EXIT_YES, or the status of a failure that it has printed. kind
 * is what `cubby status` calls the thing waited for: "lock", "once", "server" or "flag".
 */
int wait_until_done(const struct target *target, cubby_wait *wait, const char *kind);

/* The same, for a wait that yields nothing. */
int wait_and_close(const struct target *target, cubby_wait **wait, const char *kind);

/* The same for a lock on a file, until cli's timeout. */
int wait_for_file(struct cli *cli, const char *path, uint64_t flags, cubby_lock **lock);

#define BUSY_EXIT_HELP "  --busy-exit N exit with N instead of that 75\n"

#endif
