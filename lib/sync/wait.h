/*
 * Every wait is a series of attempts that never block. The blocking calls sleep between attempts,
 * and an event loop does the same through cubby_wait_step. What an attempt is depends on the kind
 * of wait, which supplies a cby_wait_ops and keeps its own state.
 */
#ifndef CBY_SYNC_WAIT_H
#define CBY_SYNC_WAIT_H

#include "root/root.h"

#include <stddef.h>

/* What an attempt returns when it must be repeated. */
#define CBY_PENDING 100

/* One kind of wait. Each function may be NULL, except attempt. */
struct cby_wait_ops {
    const char *suffix; /* of the entry that the name stands for */
    uint64_t known_flags;
    size_t state_size;
    /* Prepares the state, which starts out all zero. */
    void (*init)(cubby_wait *wait);
    /* 0 when the wait is over, a negative errno, or CBY_PENDING from one of the calls below. */
    int (*attempt)(cubby_wait *wait, cubby_error **error);
    /* Releases what only waiting needed. It may be called more than once, as may drop_result. */
    void (*stop)(cubby_wait *wait, cubby_error **error);
    /* Releases a result that was not taken. */
    void (*drop_result)(cubby_wait *wait, cubby_error **error);
    cubby_lock *(*take_lock)(cubby_wait *wait);
    int (*take_connection)(cubby_wait *wait);
    /* Writes what follows the busy reason when the wait gives up. It may take milliseconds. */
    void (*name_holders)(cubby_wait *wait, char text[static CBY_HOLDERS_TEXT_SIZE]);
};

struct cubby_wait {
    const struct cby_wait_ops *ops;
    cubby_root *root; /* NULL when the wait is for a file outside any root */
    const char *path; /* of the root, or of that file */
    struct cby_reporter reporter;
    char entry[CBY_ENTRY_SIZE];
    uint64_t flags;
    int64_t timeout_ms, deadline;
    unsigned attempts;
    bool is_over, has_warned;
    bool is_busy_unread; /* the caller gave no pointer for an error, and will see only its errno */
    int64_t backoff;     /* the delay that cby_wait_backoff will use next */

    /* These hold until the next attempt. */
    int64_t delay;
    const char *busy_reason; /* for a timeout's message */
    int fd;
    bool owns_fd, is_transient;
    bool lets_waker_run; /* whoever makes fd readable has more urgent work than the next attempt */

    max_align_t state[];
};

/* The state_size bytes that belong to the wait's kind. */
static inline void *cby_wait_state(cubby_wait *wait)
{
    return wait->state;
}

/* Leaves *wait NULL on failure. Nothing is attempted yet. */
int cby_wait_new(cubby_wait **wait, const struct cby_wait_ops *ops, cubby_root *root,
                 const char *name, uint64_t flags, int64_t timeout_ms, cubby_error **error);
/* The same for the file at path, which is copied. */
int cby_wait_new_at_path(cubby_wait **wait, const struct cby_wait_ops *ops,
                         const struct cby_reporter *reporter, const char *path, uint64_t flags,
                         int64_t timeout_ms, cubby_error **error);
/* Attempts and sleeps until the wait is over. */
int cby_wait_run(cubby_wait *wait, cubby_error **error);
/*
 * Runs and frees a wait whose result is a lock, and gives that lock or NULL. *wait may be NULL.
 * is_busy_unread says that the public call was given no pointer for its error.
 */
cubby_lock *cby_wait_run_for_lock(cubby_wait **wait, bool is_busy_unread, cubby_error **error);
/* Releases all that the wait has, its result included. *wait may be NULL. */
void cby_wait_free(cubby_wait **wait, cubby_error **error);

/* Attempt again when the FIFO fd is readable or hung up. The wait closes it before that attempt. */
int cby_wait_on(cubby_wait *wait, int fd, const char *busy_reason);
/* The same for any descriptor that stays the caller's. */
int cby_wait_on_borrowed(cubby_wait *wait, int fd, const char *busy_reason);
/* No descriptor will signal a change, so attempt again after a delay that grows. */
int cby_wait_backoff(cubby_wait *wait, const char *busy_reason);
/*
 * The same for a state that is about to pass. That is not "busy", so it may outlast the deadline.
 */
int cby_wait_transient(cubby_wait *wait, const char *busy_reason);
/* After any of the calls above: attempt again within this delay at the latest. */
void cby_wait_at_most(cubby_wait *wait, int64_t delay);

bool cby_wait_is_late(const cubby_wait *wait);

int cby_timeout_check(int64_t timeout_ms, cubby_error **error);
/* -EWOULDBLOCK for a timeout of 0, else -ETIMEDOUT. */
int cby_fail_busy(const cubby_root *root, const char *entry, int64_t timeout_ms,
                  const char *busy_reason, cubby_error **error);

#endif
