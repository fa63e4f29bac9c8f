/*
 * NAME.sv-ctl, the FIFO from which a supervisor reads requests. Only the supervisor signals its
 * server, so a request works from any PID namespace and can reach no stranger.
 */
#ifndef CBY_DAEMON_CONTROL_H
#define CBY_DAEMON_CONTROL_H

#include "root/entry.h"

struct cby_request {
    enum {
        CBY_REQUEST_STOP = 'S',
        CBY_REQUEST_LINGER = 'L',  /* a client is about to connect by the path */
        CBY_REQUEST_CLOSING = 'C', /* the server has removed its socket on purpose */
    } kind;
    /* The rest is for a stop. */
    int64_t token; /* of the supervisor that is meant; its successor ignores the request */
    int64_t grace_ms;
    char version[CUBBY_NAME_MAX + 1]; /* that replaces the server, or "" */
};

/* sibling is any entry of the name. That no supervisor listens is no failure. */
int cby_control_send(const cubby_root *root, const char *sibling, const struct cby_request *request,
                     cubby_error **error);

/* 1 with a request, 0 if there is none, or -1 with errno. */
int cby_control_receive(int fd, struct cby_request *request);

/* Needs NAME.server. Makes the FIFO afresh. */
int cby_control_open(const cubby_root *root, const char *sibling, int *fd, cubby_error **error);

/* Needs NAME.server. Removes the FIFO and the record. */
int cby_control_remove(const cubby_root *root, const char *sibling, cubby_error **error);

#endif
