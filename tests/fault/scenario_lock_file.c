/* Locks on a file. A fault must neither leave one held nor read as "busy". */
#include "fault/scenario.h"

static cubby_lock *rival;

static bool is_busy(void)
{
    cubby_lock *lock;
    int result = cubby_lock_file("f", 0, NULL, 0, &lock, NULL);

    EXPECT(result == 0 || result == -EWOULDBLOCK);
    MUST(cubby_lock_release(&lock, NULL));
    return result != 0;
}

static void release_rival(void)
{
    MUST(cubby_lock_release(&rival, NULL));
}

static void uncontended(void)
{
    const char *assignment;
    cubby_lock *lock;

    INSIST(lock == NULL && !is_busy(), cubby_lock_file, "f", 0, NULL, -1, &lock);
    INSIST(true, cubby_lock_check, lock);
    INSIST(assignment == NULL, cubby_lock_bequeath, lock, &assignment);
    EXPECT(is_busy());
    (void)TRY(cubby_lock_release, &lock);
    EXPECT(lock == NULL && !is_busy());
}

static void contended(void)
{
    cubby_lock *lock;

    MUST(cubby_lock_file("f", 0, NULL, 0, &rival, NULL));
    INSIST_ON(-EWOULDBLOCK, lock == NULL, cubby_lock_file, "f", 0, NULL, 0, &lock);
    pretend.during_sleep = release_rival;
    INSIST(lock == NULL, cubby_lock_file, "f", 0, NULL, 60000, &lock);
    EXPECT(rival == NULL && is_busy());
    MUST(cubby_lock_release(&lock, NULL));
}

static void in_event_loop(void)
{
    cubby_wait *wait;

    MUST(cubby_lock_file("f", 0, NULL, 0, &rival, NULL));
    pretend.during_sleep = release_rival;
    for (bool has_lock = false; !has_lock; cubby_wait_close(&wait)) {
        INSIST(wait == NULL, cubby_wait_for_file, "f", 0, NULL, -1, &wait);
        has_lock = TRY(finish_wait, wait);
    }
    EXPECT(rival == NULL && !is_busy());
}

const struct scenario lock_file_scenarios[] = {
    {"file-lock-uncontended", uncontended, 0, NULL},
    {"file-lock-contended", contended, 0, NULL},
    {"file-lock-in-event-loop", in_event_loop, 0, NULL},
    {NULL, NULL, 0, NULL},
};
