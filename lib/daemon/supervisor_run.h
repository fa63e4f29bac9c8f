/* One run of a server: starting it, and watching it until its process group is empty. */
#ifndef CBY_DAEMON_SUPERVISOR_RUN_H
#define CBY_DAEMON_SUPERVISOR_RUN_H

#include "daemon/supervisor_state.h"

/* Returns when the server has ended and its group is empty. */
void cby_run_watch(struct cby_supervisor *s);

/* Returns in the supervisor once the server runs, and in the standby once it has taken over. */
int cby_run_start(struct cby_supervisor *s);

#endif
