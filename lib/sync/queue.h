/*
 * The queue of a lock's waiters, which docs/layout.md describes and tests/model/queue.pml checks.
 * It only says whose turn it is to try: the lock itself still decides who holds. So the worst that
 * a lost place or a wrong clock can do is to change the order.
 */
#ifndef CBY_SYNC_QUEUE_H
#define CBY_SYNC_QUEUE_H

#include "os/clock.h"
#include "root/entry.h"
#include "sync/streak.h"

/* A waiter must call cby_queue_look this often, or the others will take it for stopped. */
#define CBY_QUEUE_TICK (125 * CBY_MILLISECOND)

#define CBY_PLACE_SIZE (CBY_TICKET_DIGITS + 1 + CBY_RANDOM_DIGITS + sizeof(".w"))

/* One waiter's view of the queue. */
struct cby_queue {
    const cubby_root *root;
    char entry[CBY_ENTRY_SIZE];
    char role;                  /* CBY_ROLE_WRITER and so on */
    char last[CBY_PLACE_SIZE];  /* the last place that was seen before joining, or "" */
    char place[CBY_PLACE_SIZE]; /* our FIFO's name, or "" before joining */
    int fifo;
    int64_t joined_at, touched_at;
    bool is_first;
    char ahead[CBY_PLACE_SIZE]; /* the place that we wait for, or "" if that is not known */
    int ahead_fifo;             /* readable or hung up once that waiter has left */
    struct cby_streak streak;   /* counts only while we are first */
};

/* lock is the lock's entry. */
void cby_queue_init(struct cby_queue *queue, const cubby_root *root, const char *lock, char role);

static inline bool cby_queue_has_joined(const struct cby_queue *queue)
{
    return queue->place[0] != '\0';
}

/*
 * 0 if nobody is ahead. Otherwise 1, and ahead_fifo is open until the next look, or until leaving.
 * Everyone is ahead of a caller that has not joined.
 */
int cby_queue_look(struct cby_queue *queue, cubby_error **error);

/* Takes a place behind all whom cby_queue_look saw. */
int cby_queue_join(struct cby_queue *queue, cubby_error **error);

/* Gives up the place, if there is one, and wakes those who wait for it. */
int cby_queue_leave(struct cby_queue *queue, cubby_error **error);

struct cby_queue_census {
    size_t waiting, stopped;
};

/* Counts the places in the queue called entry. 1 if it is there, else 0. */
int cby_queue_count(const cubby_root *root, const char *entry, struct cby_queue_census *census,
                    cubby_error **error);

/* Removes the places of the dead and the stopped. 1 if that was all, and the queue is gone. */
int cby_queue_clean(const cubby_root *root, const char *entry, cubby_error **error);

#endif
