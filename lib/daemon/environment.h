/* The environment of a started server. */
#ifndef CBY_DAEMON_ENVIRONMENT_H
#define CBY_DAEMON_ENVIRONMENT_H

#include "base/error.h"

/* The server's process overwrites the zeros with its id. */
#define CBY_LISTEN_PID "LISTEN_PID="
#define CBY_LISTEN_PID_ROOM CBY_LISTEN_PID "00000000000000000000"

/* -EINVAL if one of the assignments, which end with NULL, sets a variable that is cubby's to set.
 */
int cby_environment_check(char *const *assignments, cubby_error **error);

/*
 * The caller's variables, or with `clear` only those that choose a root; then `given`; then `own`.
 * `moves` says that the server has another directory. The strings are borrowed. NULL without
 * memory.
 */
char **cby_environment_new(bool clear, bool moves, char *const *given, char *const *own);

/* The value of name in a list of assignments, or NULL. */
char *cby_environment_find(char *const *assignments, const char *name);

#endif
