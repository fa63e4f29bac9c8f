/* The requests and signals that a supervisor gets, and sleeping until one comes. */
#ifndef CBY_DAEMON_SUPERVISOR_REQUESTS_H
#define CBY_DAEMON_SUPERVISOR_REQUESTS_H

#include "daemon/supervisor_state.h"

/* An activated server gets TERM only once it has taken its queue, which no longer grows. */
void cby_begin_stop(struct cby_supervisor *s, int64_t grace_ms, const char *cause,
                    const char *version);

void cby_read_requests(struct cby_supervisor *s);

void cby_catch_signals(void);

/* Without the lock, a second server can start, and the names in the root may be that one's. */
void cby_check_lock(struct cby_supervisor *s);

void cby_pause_for(struct cby_supervisor *s, int fd, int64_t delay);

#endif
