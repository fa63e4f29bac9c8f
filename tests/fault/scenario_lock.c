/* Locks. A fault must neither leave one held, nor invent a death, nor lose the news of one. */
#include "fault/scenario.h"

#include <stdio.h>

static cubby_root *root;
static cubby_lock *rival;

static bool is_busy(uint64_t flags)
{
    cubby_lock *lock;
    int result = cubby_lock_acquire(root, "l", flags, 0, &lock, NULL);

    EXPECT(result == 0 || result == -EWOULDBLOCK);
    MUST(cubby_lock_release(&lock, NULL));
    return result != 0;
}

static void check_news(const cubby_lock *lock, bool died)
{
    if (died && !cubby_lock_owner_died(lock))
        complain("the news of a death is lost");
    if (!died && cubby_lock_owner_died(lock) && !cleanup_failed())
        complain("a death is reported that did not happen");
}

static cubby_lock *acquire(uint64_t flags, int64_t timeout_ms, bool died)
{
    cubby_lock *lock;

    INSIST(lock == NULL, cubby_lock_acquire, root, "l", flags, timeout_ms, &lock);
    check_news(lock, died);
    EXPECT(is_busy(0));
    return lock;
}

/* A reader clears away a gate, and a writer the lock. */
static void expect_free(bool may_have_died, bool died)
{
    cubby_lock *lock;

    EXPECT(!is_busy(CUBBY_LOCK_SHARED));
    MUST(cubby_lock_acquire(root, "l", 0, 0, &lock, NULL));
    if (!may_have_died)
        check_news(lock, died);
    MUST(cubby_lock_release(&lock, NULL));
    close_root(&root, "");
}

static void release(cubby_lock *lock, bool died)
{
    bool released = TRY(cubby_lock_release, &lock);

    EXPECT(lock == NULL);
    if (released && plan.manner == NEVER && !died)
        expect_tree("app", "");
    expect_free(!released, died);
}

static void start_with_rival(uint64_t flags)
{
    root = open_root();
    MUST(cubby_lock_acquire(root, "l", flags, 0, &rival, NULL));
}

static void release_rival(void)
{
    MUST(cubby_lock_release(&rival, NULL));
}

static void uncontended(void)
{
    root = open_root();

    cubby_lock *lock = acquire(0, 0, false);

    INSIST(true, cubby_lock_check, lock);
    release(lock, false);
}

static void under_umask(void)
{
    (void)umask(0777);
    uncontended();
}

static void expect_busy(uint64_t flags)
{
    cubby_lock *lock;

    INSIST_ON(-EWOULDBLOCK, lock == NULL, cubby_lock_acquire, root, "l", flags, 0, &lock);
    EXPECT(lock == NULL);
}

static void busy(void)
{
    cubby_lock *lock;

    start_with_rival(0);
    expect_busy(0);
    expect_busy(CUBBY_LOCK_SHARED);
    INSIST_ON(-ETIMEDOUT, lock == NULL, cubby_lock_acquire, root, "l", 0, 1, &lock);
    release_rival();
    expect_free(false, false);
}

static void contended(void)
{
    start_with_rival(0);
    pretend.during_sleep = release_rival;
    release(acquire(0, -1, false), false);
}

static void remove_scripts_lock(void)
{
    MUST(rmdir("app/l.lock"));
}

static void held_by_script(void)
{
    root = open_root();
    make_tree("app/l.lock/");
    expect_busy(0);
    pretend.during_sleep = remove_scripts_lock;
    release(acquire(0, -1, false), false);
}

static void shared(void)
{
    start_with_rival(CUBBY_LOCK_SHARED);
    expect_busy(0);

    cubby_lock *lock = acquire(CUBBY_LOCK_SHARED, 0, false);

    (void)TRY(cubby_lock_release, &rival);
    EXPECT(is_busy(0));
    (void)TRY(cubby_lock_release, &lock);
    expect_free(false, false);
}

static void release_rival_behind_gate(void)
{
    EXPECT(is_busy(CUBBY_LOCK_SHARED));
    release_rival();
}

static void through_gate(void)
{
    start_with_rival(CUBBY_LOCK_SHARED);
    pretend.during_sleep = release_rival_behind_gate;
    release(acquire(0, -1, false), false);
}

static void behind_gate(void)
{
    cubby_wait *writer;

    start_with_rival(CUBBY_LOCK_SHARED);
    MUST(cubby_wait_for_lock(root, "l", 0, -1, &writer, NULL));
    EXPECT(cubby_wait_step(writer, NULL) == -EINPROGRESS);
    expect_busy(CUBBY_LOCK_SHARED);
    (void)TRY_VOID(cubby_wait_close, &writer);
    EXPECT(!is_busy(CUBBY_LOCK_SHARED));
    release_rival();
    expect_free(false, false);
}

static void dead_gate(void)
{
    root = open_root();
    die_holding(root, "l");
    MUST(rename("app/l.lock", "app/l.gate"));
    release(acquire(CUBBY_LOCK_SHARED, 0, false), false);
}

static void after_death(void)
{
    root = open_root();
    die_holding(root, "l");

    cubby_lock *lock;

    INSIST(lock == NULL, cubby_lock_acquire, root, "l", CUBBY_LOCK_SHARED, 0, &lock);
    check_news(lock, true);
    (void)TRY(cubby_lock_release, &lock);
    release(acquire(0, 0, true), false);
}

static void abandon(void)
{
    start_with_rival(0);
    (void)TRY(cubby_lock_abandon, &rival);
    EXPECT(rival == NULL);
    expect_free(false, true);
}

static void bequeath(void)
{
    const char *assignment;
    cubby_lock *nested;

    start_with_rival(0);
    INSIST(assignment == NULL && is_busy(0), cubby_lock_bequeath, rival, &assignment);
    MUST(setenv("CUBBY_HELD", assignment + strlen("CUBBY_HELD="), 1));
    INSIST_ON(-EDEADLK, nested == NULL, cubby_lock_acquire, root, "l", 0, -1, &nested);
    release(rival, false);
}

static void removed(void)
{
    cubby_lock *lock;

    start_with_rival(0);
    remove_tree("app");
    INSIST_ON(-ESTALE, true, cubby_lock_check, rival);
    (void)TRY_FOR(-ESTALE, cubby_lock_release, &rival);
    INSIST_ON(-ESTALE, lock == NULL, cubby_lock_acquire, root, "l", 0, 0, &lock);
    cubby_root_close(&root);
}

static void in_event_loop(void)
{
    cubby_lock *lock = NULL;
    cubby_wait *wait;

    start_with_rival(CUBBY_LOCK_SHARED);
    pretend.during_sleep = release_rival_behind_gate;
    while (lock == NULL) {
        INSIST(wait == NULL, cubby_wait_for_lock, root, "l", 0, -1, &wait);

        bool acquired = TRY(finish_wait, wait);

        lock = cubby_wait_take_lock(wait);
        EXPECT(acquired == (lock != NULL));
        cubby_wait_close(&wait);
    }
    check_news(lock, false);
    release(lock, false);
}

static void never_taken(void)
{
    cubby_wait *wait;

    root = open_root();
    die_holding(root, "l");
    MUST(cubby_wait_for_lock(root, "l", 0, 0, &wait, NULL));
    (void)TRY(cubby_wait_step, wait);
    (void)TRY_VOID(cubby_wait_close, &wait);
    expect_free(false, true);
}

static void on_fuse(void)
{
    pretend.on_fuse = true;
    INSIST(root == NULL, cubby_root_open, "app", NULL, &root);

    cubby_lock *lock;

    /* If undoing a failed mkdir fails too, the directory stays, as a script's would. */
    if (!TRY(cubby_lock_acquire, root, "l", 0, 0, &lock) && cleanup_failed())
        remove_tree("app/l.lock");
    if (lock == NULL)
        MUST(cubby_lock_acquire(root, "l", 0, 0, &lock, NULL));
    if (TRY(cubby_lock_release, &lock))
        expect_tree("app", "");
    EXPECT(!is_busy(0));
    cubby_root_close(&root);
}

const struct scenario lock_scenarios[] = {
    {"lock-uncontended", uncontended, 0, NULL},
    {"lock-under-umask", under_umask, UNPRIVILEGED, NULL},
    {"lock-on-fuse", on_fuse, SLOW, NULL},
    {"lock-busy", busy, 0, NULL},
    {"lock-contended", contended, 0, NULL},
    {"lock-held-by-script", held_by_script, 0, NULL},
    {"lock-shared", shared, 0, NULL},
    {"lock-through-gate", through_gate, 0, NULL},
    {"lock-behind-gate", behind_gate, 0, NULL},
    {"lock-dead-gate", dead_gate, 0, NULL},
    {"lock-after-death", after_death, 0, NULL},
    {"lock-abandon", abandon, 0, NULL},
    {"lock-bequeath", bequeath, 0, NULL},
    {"lock-removed", removed, 0, NULL},
    {"lock-in-event-loop", in_event_loop, 0, NULL},
    {"lock-never-taken", never_taken, 0, NULL},
    {NULL, NULL, 0, NULL},
};
