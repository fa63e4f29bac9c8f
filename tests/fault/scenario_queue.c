/* Queues and slots. A fault must neither keep a place or a slot, nor let one holder too many in. */
#include "fault/scenario.h"

static cubby_root *root;
static cubby_lock *rival;
static cubby_wait *earlier;

static cubby_wait *line_up(void)
{
    cubby_wait *wait;

    MUST(cubby_wait_for_lock(root, "l", 0, -1, &wait, NULL));
    EXPECT(cubby_wait_step(wait, NULL) == -EINPROGRESS);
    return wait;
}

static void release_rival(void)
{
    MUST(cubby_lock_release(&rival, NULL));
}

/* A holder, and one waiter. */
static void start_with_queue(void)
{
    root = open_root();
    MUST(cubby_lock_acquire(root, "l", 0, 0, &rival, NULL));
    earlier = line_up();
}

static void serve_earlier(void)
{
    release_rival();
    MUST(finish_wait(earlier, NULL));
    cubby_wait_close(&earlier);
}

/* Whatever a fault has left, the next writer gets in, and only an empty directory may stay. */
static void expect_free(void)
{
    cubby_report *report;

    MUST(cubby_lock_acquire(root, "l", 0, 0, &rival, NULL));
    release_rival();
    MUST(cubby_root_clean(root, CUBBY_CLEAN_FORCE, &report, NULL));
    cubby_report_free(&report);
    close_root(&root, "");
}

static void behind_a_waiter(void)
{
    cubby_lock *lock;

    start_with_queue();
    INSIST_ON(-EWOULDBLOCK, lock == NULL, cubby_lock_acquire, root, "l", 0, 0, &lock);
    pretend.during_sleep = serve_earlier;
    INSIST(lock == NULL, cubby_lock_acquire, root, "l", 0, -1, &lock);
    EXPECT(earlier == NULL);
    MUST(cubby_lock_release(&lock, NULL));
    expect_free();
}

static void in_a_streak(void)
{
    start_with_queue();

    cubby_wait *second = line_up(), *third = line_up();

    serve_earlier();
    (void)TRY(finish_wait, second);
    cubby_wait_close(&second);
    (void)TRY(finish_wait, third);
    cubby_wait_close(&third);
    expect_free();
}

static void giving_up(void)
{
    start_with_queue();
    (void)TRY_VOID(cubby_wait_close, &earlier);
    release_rival();
    expect_free();
}

static void behind_the_dead(void)
{
    cubby_lock *lock;

    root = open_root();
    make_tree("app/l.queue/ app/l.queue/0000000000000001-0123456789abcdef.w|");
    INSIST(lock == NULL, cubby_lock_acquire, root, "l", 0, 0, &lock);
    MUST(cubby_lock_release(&lock, NULL));
    close_root(&root, "");
}

/* The others remove the place of a waiter that was stopped. */
static void after_a_stop(void)
{
    start_with_queue();
    remove_tree("app/l.queue");
    MUST(usleep(40000));
    (void)TRY_FOR(-EINPROGRESS, cubby_wait_step, earlier);
    cubby_wait_close(&earlier);
    release_rival();
    expect_free();
}

static void start_with_slot(uint32_t slots)
{
    root = open_root();
    MUST(cubby_lock_slot(root, "l", slots, 0, 0, &rival, NULL));
}

static void free_slot(void)
{
    cubby_lock *lock, *third;

    start_with_slot(2);
    INSIST(lock == NULL, cubby_lock_slot, root, "l", 2, 0, 0, &lock);
    EXPECT(!cubby_lock_owner_died(lock) || cleanup_failed());
    EXPECT(cubby_lock_slot(root, "l", 2, 0, 0, &third, NULL) == -EWOULDBLOCK);
    INSIST(true, cubby_lock_check, lock);
    (void)TRY(cubby_lock_release, &lock);
    MUST(cubby_lock_slot(root, "l", 2, 0, 0, &lock, NULL));
    MUST(cubby_lock_release(&lock, NULL));
    release_rival();
    expect_free();
}

static void taken_slot(void)
{
    cubby_lock *lock;

    start_with_slot(1);
    INSIST_ON(-EWOULDBLOCK, lock == NULL, cubby_lock_slot, root, "l", 1, 0, 0, &lock);
    while (!TRY_FOR(-EINVAL, cubby_lock_slot, root, "l", 2, 0, 0, &lock))
        EXPECT(lock == NULL);
    release_rival();
    expect_free();
}

static void slot_in_event_loop(void)
{
    cubby_wait *wait;

    start_with_slot(1);
    pretend.during_sleep = release_rival;
    for (bool has_slot = false; !has_slot; cubby_wait_close(&wait)) {
        INSIST(wait == NULL, cubby_wait_for_slot, root, "l", 1, 0, -1, &wait);
        has_slot = TRY(finish_wait, wait);
    }
    EXPECT(rival == NULL);
    expect_free();
}

const struct scenario queue_scenarios[] = {
    {"queue-behind-a-waiter", behind_a_waiter, SLOW, NULL},
    {"queue-in-a-streak", in_a_streak, SLOW, NULL},
    {"queue-giving-up", giving_up, 0, NULL},
    {"queue-behind-the-dead", behind_the_dead, 0, NULL},
    {"queue-after-a-stop", after_a_stop, SLOW, NULL},
    {"slot-free", free_slot, SLOW, NULL},
    {"slot-taken", taken_slot, SLOW, NULL},
    {"slot-in-event-loop", slot_in_event_loop, SLOW, NULL},
    {NULL, NULL, 0, NULL},
};
