/* A thread that polls a changing set of descriptors. It knows nothing of JavaScript. */
#ifndef CUBBY_NODE_POLLER_H
#define CUBBY_NODE_POLLER_H

#include <stdint.h>

struct poller;

/*
 * Called in the poller's thread, once for each watch, when its descriptor is readable or hung up.
 * code is 0, or the errno that kept it from being polled. It must not call the poller.
 */
typedef void poller_fn(void *context, uint32_t id, int code);

/* These two return 0 or a positive errno. */
int poller_start(poller_fn *on_ready, void *context, struct poller **poller);
int poller_add(struct poller *poller, int fd, uint32_t id);

/* The descriptor may be closed as soon as this returns. An id that has been reported is ignored. */
void poller_remove(struct poller *poller, uint32_t id);

/* Waits for the thread to end, and frees the poller. */
void poller_stop(struct poller *poller);

#endif
