/*
 * Every wait is a series of attempts that never block. The blocking calls sleep between attempts,
 * and an event loop does the same through cubby_wait_step.
 */
#ifndef CBY_SYNC_WAIT_H
#define CBY_SYNC_WAIT_H

#include "sync/lockdir.h"

/* What an attempt returns when it must be repeated. */
#define CBY_PENDING 100

/* 0 when it is over, CBY_PENDING by way of one of the three functions below, or a negative errno.
 */
typedef int cby_attempt_fn(cubby_wait *wait, cubby_error **error);

struct cubby_wait {
    cubby_root *root;
    cby_attempt_fn *attempt;
    uint64_t flags;
    int64_t timeout_ms, deadline;
    char entry[CBY_ENTRY_SIZE];
    bool over;
    unsigned attempts;

    /* Until the next attempt. */
    int64_t delay, backoff;
    const char *busy_reason; /* words for a timeout's message */
    int fd;
    bool is_transient;

    /* Kept from one attempt to the next. */
    bool is_watcher; /* counted in root->watchers */
    bool is_bound;   /* the server that we started has bound its socket */
    struct cby_lockdir gate;
    char **argv;
    int64_t missing_since; /* when a live server's socket was first found gone */
    int kept_fd;           /* a flag's notifier, or the news from a server's supervisor */

    /* Results. */
    int connection;
    cubby_lock *lock;
    cubby_server *server;
};

/* What is waited for. */
struct cby_wait_ops {
    const char *suffix;
    uint64_t known_flags;
    cby_attempt_fn *attempt;
};

/* Whatever this returns, the wait must be ended. */
int cby_wait_init(cubby_wait *wait, const struct cby_wait_ops *ops, cubby_root *root,
                  const char *name, uint64_t flags, int64_t timeout_ms, cubby_error **error);
/* Attempts and sleeps until the wait is over. */
int cby_wait_run(cubby_wait *wait, cubby_error **error);
/* Lets go of all that the wait has, results included. */
void cby_wait_end(cubby_wait *wait, cubby_error **error);

/* cby_wait_init for a wait that is handed out. */
int cby_wait_new(cubby_wait **wait, const struct cby_wait_ops *ops, cubby_root *root,
                 const char *name, uint64_t flags, int64_t timeout_ms, cubby_error **error);

/* Sleep until fd stirs. Unless it is kept_fd, it is closed before the next attempt. */
int cby_wait_on(cubby_wait *wait, int fd, const char *busy_reason);
/* Nothing will tell, so look again after a time that grows. */
int cby_wait_backoff(cubby_wait *wait, const char *busy_reason);
/* The same for a state that is about to pass. It is no answer yet, so it may outlast the deadline.
 */
int cby_wait_transient(cubby_wait *wait, const char *busy_reason);

bool cby_wait_is_late(const cubby_wait *wait);

int cby_timeout_check(int64_t timeout_ms, cubby_error **error);
/* -EWOULDBLOCK for a timeout of 0, else -ETIMEDOUT. */
int cby_fail_busy(const cubby_root *root, const char *entry, int64_t timeout_ms,
                  const char *busy_reason, cubby_error **error);

#endif
