/* The detached process that holds NAME.server and the root for as long as a started server runs. */
#ifndef CBY_DAEMON_SUPERVISOR_H
#define CBY_DAEMON_SUPERVISOR_H

#include "sync/lock.h"

#define CBY_ACTIVATED_FD 3

/* A report from the supervisor to its starter. Only CBY_START_BOUND is followed by another. */
struct cby_start_status {
    enum {
        CBY_START_BOUND,      /* the socket is there */
        CBY_START_EXITED,     /* value is the server's status, as a shell would give it */
        CBY_START_CANNOT_RUN, /* value is exec's errno */
        CBY_START_FAULT,      /* value is the errno of the supervisor's own failure */
    } kind;
    int value;
};

struct cby_supervisor {
    cubby_lock *lock;
    const char *socket; /* the entry */
    char *const *argv, *const *environment;
    char *listen_pid; /* room in the environment for LISTEN_PID's digits, or NULL */
    int listener;     /* or -1 */
    int input, log, status_fd;
};

#define CBY_PID_DIGITS 20

/* Forks the supervisor, which inherits the descriptors. -1, with errno, if there is none. */
int cby_supervisor_start(struct cby_supervisor *supervisor);

#endif
