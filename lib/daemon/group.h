/*
 * A server's process group. Its id is the pid of the standby, a child that founds the group and
 * then leaves it. So the id names no other group even after this one has emptied, and the standby
 * can carry on if the supervisor is killed. These fail with -1 and errno.
 */
#ifndef CBY_DAEMON_GROUP_H
#define CBY_DAEMON_GROUP_H

#include "daemon/log.h"

struct cby_group {
    pid_t id;          /* 0 once the group is known to be empty */
    pid_t standby;     /* 0 if there is none */
    pid_t server;      /* 0 once it has ended */
    int lifeline;      /* a pipe, by which the standby sees the supervisor die */
    bool is_inherited; /* this process was the standby, so the server is not its child */
    int status;        /* of the server once it has ended, or CBY_UNKNOWN_STATUS */
};

/* Forks the standby. As with fork(2), the answer is 0 there. */
pid_t cby_group_found(struct cby_group *group);

/* For the standby: returns when the supervisor has died. The caller then sets group->server. */
void cby_group_inherit(struct cby_group *group);

/* Runs in the server's process, and returns only on failure. */
typedef void cby_become_fn(const void *context, int *failure);

/* Starts the server in the group. If `become` returns, *failure is as it left it. */
int cby_group_start(struct cby_group *group, cby_become_fn *become, const void *context,
                    int *failure);

/* Notes whether the server has ended and the group is empty. It does not wait. */
void cby_group_update(struct cby_group *group);

void cby_group_signal(const struct cby_group *group, int signal_number);

/* Ends the standby. */
void cby_group_close(struct cby_group *group);

#endif
