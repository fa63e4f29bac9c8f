/* Waiting for a lock in order of arrival. */
#ifndef CBY_SYNC_QUEUE_WAIT_H
#define CBY_SYNC_QUEUE_WAIT_H

#include "sync/lock_wait.h"
#include "sync/queue.h"

/* The state of such a wait is this, or starts with it. */
struct cby_queue_wait {
    struct cby_lock_wait lock;
    struct cby_queue queue;
};

void cby_queue_wait_init(cubby_wait *wait, char role);

/* An attempt that calls `attempt` if it is this waiter's turn, and queues if it must wait. */
int cby_queue_wait_attempt(cubby_wait *wait, int (*attempt)(cubby_wait *, cubby_error **),
                           cubby_error **error);

void cby_queue_wait_stop(cubby_wait *wait, cubby_error **error);

#endif
