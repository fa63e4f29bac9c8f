/* After a run: starting the server again for queued clients, or else freeing its name. */
#ifndef CBY_DAEMON_SUPERVISOR_RESTART_H
#define CBY_DAEMON_SUPERVISOR_RESTART_H

#include "daemon/supervisor_state.h"

bool cby_should_restart(struct cby_supervisor *s);

void cby_free_name(struct cby_supervisor *s);

#endif
