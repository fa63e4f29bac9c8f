/* Flags and run-once. A fault must not read as "not set", "lost" or "done". */
#include "fault/scenario.h"

static cubby_root *root;
static cubby_lock *rival;

static void life_of_a_flag(void)
{
    bool answer;

    root = open_root();
    INSIST(!answer, cubby_flag_test, root, "f", &answer);
    EXPECT(!answer);
    INSIST(!answer, cubby_flag_set, root, "f", &answer);
    EXPECT(answer || cleanup_failed());
    INSIST(!answer, cubby_flag_set, root, "f", &answer);
    EXPECT(!answer);
    INSIST(!answer, cubby_flag_test, root, "f", &answer);
    EXPECT(answer);
    INSIST(true, cubby_flag_clear, root, "f");
    expect_tree("app", "");
    INSIST(true, cubby_flag_clear, root, "f");
    close_root(&root, "");
}

static void in_removed_root(void)
{
    bool answer;

    root = open_root();
    remove_tree("app");
    INSIST_ON(-ESTALE, !answer, cubby_flag_test, root, "f", &answer);
    INSIST_ON(-ESTALE, !answer, cubby_flag_set, root, "f", &answer);
    cubby_root_close(&root);
}

static void set_flag(void)
{
    make_tree("app/f.flag=");
}

static void flag_wait(void)
{
    root = open_root();
    INSIST_ON(-EWOULDBLOCK, true, cubby_flag_wait, root, "f", 0);
    pretend.during_sleep = set_flag;
    INSIST(true, cubby_flag_wait, root, "f", -1);
    close_root(&root, "f.flag=");
}

static void flag_in_event_loop(void)
{
    cubby_wait *wait;

    root = open_root();
    pretend.during_sleep = set_flag;
    for (bool is_set = false; !is_set; cubby_wait_close(&wait)) {
        INSIST(wait == NULL, cubby_wait_for_flag, root, "f", -1, &wait);
        is_set = TRY(finish_wait, wait);
    }
    close_root(&root, "f.flag=");
}

static void commit(cubby_lock *turn)
{
    EXPECT(turn != NULL && (!cubby_lock_owner_died(turn) || cleanup_failed()));
    if (TRY(cubby_once_commit, &turn)) {
        expect_tree("app", "o.done=");
        INSIST(turn == NULL, cubby_once_begin, root, "o", 0, &turn);
        EXPECT(turn == NULL);
    }
    /* Done or not, nobody is kept waiting. */
    EXPECT(turn == NULL);
    MUST(cubby_once_begin(root, "o", 0, &turn, NULL));
    MUST(cubby_once_commit(&turn, NULL));
    MUST(access("app/o.done", F_OK));
    cubby_root_close(&root);
}

static void once_first(void)
{
    cubby_lock *turn;

    root = open_root();
    INSIST(turn == NULL, cubby_once_begin, root, "o", 0, &turn);
    commit(turn);
}

static void rival_succeeds(void)
{
    MUST(cubby_once_commit(&rival, NULL));
}

static void rival_fails(void)
{
    MUST(cubby_lock_release(&rival, NULL));
}

static void start_with_rival(void (*move)(void))
{
    root = open_root();
    MUST(cubby_once_begin(root, "o", 0, &rival, NULL));
    pretend.during_sleep = move;
}

static void once_after_success(void)
{
    cubby_lock *turn;

    start_with_rival(rival_succeeds);
    INSIST(turn == NULL, cubby_once_begin, root, "o", -1, &turn);
    EXPECT(turn == NULL);
    close_root(&root, "o.done=");
}

static void once_in_event_loop(void)
{
    cubby_wait *wait;

    start_with_rival(rival_fails);
    for (;;) {
        INSIST(wait == NULL, cubby_wait_for_once, root, "o", -1, &wait);
        if (TRY(finish_wait, wait))
            break;
        EXPECT(cubby_wait_take_lock(wait) == NULL);
        cubby_wait_close(&wait);
    }
    commit(cubby_wait_take_lock(wait));
    cubby_wait_close(&wait);
}

static void once_reset(void)
{
    cubby_wait *wait;

    start_with_rival(rival_succeeds);
    INSIST(true, cubby_once_reset, root, "o", -1);
    EXPECT(rival == NULL && access("app/o.done", F_OK) < 0);
    make_tree("app/o.done=");
    for (bool is_reset = false; !is_reset; cubby_wait_close(&wait)) {
        INSIST(wait == NULL, cubby_wait_for_reset, root, "o", 0, &wait);
        is_reset = TRY(finish_wait, wait);
    }
    EXPECT(access("app/o.done", F_OK) < 0);
    MUST(cubby_once_begin(root, "o", 0, &rival, NULL));
    rival_fails();
    close_root(&root, "");
}

const struct scenario flag_scenarios[] = {
    {"flag-life", life_of_a_flag, 0, NULL},
    {"flag-in-removed-root", in_removed_root, 0, NULL},
    {"flag-wait", flag_wait, SLOW, NULL},
    {"flag-in-event-loop", flag_in_event_loop, SLOW, NULL},
    {"once-first", once_first, 0, NULL},
    {"once-after-success", once_after_success, 0, NULL},
    {"once-in-event-loop", once_in_event_loop, 0, NULL},
    {"once-reset", once_reset, SLOW, NULL},
    {NULL, NULL, 0, NULL},
};
