/* The detached process that holds NAME.server and the root for as long as a started server runs. */
#ifndef CBY_DAEMON_SUPERVISOR_H
#define CBY_DAEMON_SUPERVISOR_H

#include "daemon/handover.h"

/* Needs handover.h's descriptors, the server's environment, and every signal blocked. */
_Noreturn void cby_supervise(char *const *arguments);

#endif
