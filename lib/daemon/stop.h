/* Having a supervisor end its server, for a stop or a replacement. */
#ifndef CBY_DAEMON_STOP_H
#define CBY_DAEMON_STOP_H

#include "daemon/control.h"
#include "sync/wait.h"

/* An attempt that sends the request. 0 once that supervisor no longer holds the name. */
int cby_stop_attempt(cubby_wait *wait, const struct cby_request *request, cubby_error **error);

/* How long a state has lasted. All zero to begin with. */
struct cby_doubt {
    unsigned looks, last_attempt;
};

/*
 * An attempt for a name that has no live record. 0 if it has no server either. If a server goes on
 * listening without one, the wait fails, saying that it cannot do `doing`.
 */
int cby_stop_without_record(cubby_wait *wait, struct cby_doubt *doubt, const char *doing,
                            cubby_error **error);

#endif
