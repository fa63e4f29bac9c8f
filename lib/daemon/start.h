/* Starting a server under a supervisor, and reading how the start went. */
#ifndef CBY_DAEMON_START_H
#define CBY_DAEMON_START_H

#include "sync/lock.h"

struct cby_start {
    /* These are the caller's, and set by it. */
    cubby_root *root;
    const char *entry; /* NAME.sock */
    char **argv;
    bool activate;

    int status_fd;  /* where the supervisor reports; -1 until there is one */
    int connection; /* or -1. With activate, it is made before the server runs. */
    bool is_bound;  /* the supervisor has seen the socket */
};

/*
 * Passes lock, which is NAME.server, to a supervisor, or else releases it. 0 or CBY_SOCKET_TAKEN.
 */
int cby_start_server(struct cby_start *start, cubby_lock *lock, cubby_error **error);

/*
 * Reads the supervisor's next report, if any. It sets is_bound, or fails if the server has ended.
 */
int cby_start_read_status(struct cby_start *start, cubby_error **error);

#endif
