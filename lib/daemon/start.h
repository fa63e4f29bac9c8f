/* Starting a server for a wait that holds NAME.server, and hearing how that went. */
#ifndef CBY_DAEMON_START_H
#define CBY_DAEMON_START_H

#include "sync/wait.h"

/* Passes wait->lock to a supervisor, whose news comes on wait->kept_fd. 0 or CBY_SOCKET_TAKEN. */
int cby_launch(cubby_wait *wait, cubby_error **error);

/* Reads the news so far. It sets wait->is_bound, or fails if the server has ended. */
int cby_start_read_status(cubby_wait *wait, cubby_error **error);

#endif
