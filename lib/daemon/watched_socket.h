/*
 * NAME.sock as its supervisor sees it. While the in-use byte is locked, clients take a missing
 * socket for a deleted one; while it is not, they wait for the name.
 */
#ifndef CBY_DAEMON_WATCHED_SOCKET_H
#define CBY_DAEMON_WATCHED_SOCKET_H

#include "sync/lockdir.h"

struct cby_watched_socket {
    struct cby_lockdir *lockdir;
    const char *entry;
    int listener; /* the activated socket, or -1 for a server that listens for itself */
    bool is_marked, was_bound;
    int64_t missing_since, next_probe;

    /* These tell whether a restarted server accepts anything. */
    int sentinel;
    unsigned restarts;
    int64_t sentinel_since;
};

/* Locks the in-use byte if the socket is there, and unlocks it once the server has closed it. */
int cby_watched_update(struct cby_watched_socket *socket, cubby_error **error);

int cby_watched_unmark(struct cby_watched_socket *socket, cubby_error **error);

/* Removes the socket's name, whoever may still listen. Connections that are queued stay so. */
int cby_watched_remove(struct cby_watched_socket *socket, cubby_error **error);

/* The same for an activated socket, in a way that cby_watched_show undoes. */
int cby_watched_hide(struct cby_watched_socket *socket, cubby_error **error);
int cby_watched_show(struct cby_watched_socket *socket, cubby_error **error);

/* Whether clients wait at the activated socket. After a failure the answer is yes. */
bool cby_watched_has_queue(const struct cby_watched_socket *socket, cubby_error **error);

/* Counts a restart for those clients. False once restarts have proved not to serve them. */
bool cby_watched_may_restart(struct cby_watched_socket *socket, cubby_error **error);

/* The queue has emptied, so the count starts over. */
void cby_watched_forget_restarts(struct cby_watched_socket *socket);

#endif
