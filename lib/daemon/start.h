/* Starting a server under a supervisor, and reading how the start went. */
#ifndef CBY_DAEMON_START_H
#define CBY_DAEMON_START_H

#include "sync/lock.h"

struct cby_start {
    /* These are the caller's, and set by it. */
    cubby_root *root;
    const char *entry; /* NAME.sock */
    uint64_t flags;

    /* These are copies, made by cby_start_prepare. A setting that is absent is "". */
    char **argv, **variables;
    char *version, *key, *directory, *command;

    int status_fd;   /* where the supervisor reports; -1 while there is none */
    int connection;  /* or -1. With activation, it is made before the server runs. */
    bool is_bound;   /* the supervisor has seen the socket */
    unsigned missed; /* servers that came and went before we could connect */
};

/* The server has gone without a fault of its own, so it is for the caller to start over. */
#define CBY_START_AGAIN 1

int cby_start_prepare(struct cby_start *start, const char *const *argv,
                      const cubby_options *options, cubby_error **error);

/*
 * Passes lock, which is NAME.server, to a supervisor, or else releases it. 0 or CBY_SOCKET_TAKEN.
 */
int cby_start_server(struct cby_start *start, cubby_lock *lock, cubby_error **error);

/* Reads the supervisor's next report, if any: 0, perhaps with is_bound set, or CBY_START_AGAIN. */
int cby_start_read_status(struct cby_start *start, cubby_error **error);

/* Stops listening to the supervisor. */
void cby_start_forget(struct cby_start *start);

/* Does that too. It leaves the connection. */
void cby_start_free(struct cby_start *start);

#endif
