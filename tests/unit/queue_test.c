/*
 * The order of a lock's waiters. One process steps them all, so that no scheduler has a say.
 * Races are in tests/stress.
 */
#include "support/child.h"
#include "support/coord.h"

#include "sync/queue.h"

#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Longer than a streak. */
#define CROWD 70

static cubby_root *root;
static cubby_lock *holder;

static void hold(uint64_t flags)
{
    root = open_root();
    assert_ok(cubby_lock_acquire(root, "x", flags, 0, &holder, NULL));
}

/* Sets the times of all places. A slow machine must not make a waiter look stopped. */
static void touch_places(time_t seconds_ago)
{
    struct timespec times[2];
    glob_t found = {0};

    assert_sys(clock_gettime(CLOCK_REALTIME, &times[0]));
    times[0].tv_sec -= seconds_ago;
    times[1] = times[0];
    (void)glob(in_root("x.queue/*"), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        assert_sys(utimensat(AT_FDCWD, found.gl_pathv[i], times, 0));
    globfree(&found);
}

static int step(cubby_wait *wait)
{
    touch_places(0);
    return cubby_wait_step(wait, NULL);
}

static cubby_wait *line_up(uint64_t flags)
{
    cubby_wait *wait;

    assert_ok(cubby_wait_for_lock(root, "x", flags, -1, &wait, NULL));
    ck_assert_int_eq(step(wait), -EINPROGRESS);
    return wait;
}

static cubby_lock *get_in(cubby_wait **wait)
{
    assert_ok(step(*wait));

    cubby_lock *lock = cubby_wait_take_lock(*wait);

    cubby_wait_close(wait);
    return lock;
}

static void release(cubby_lock *lock)
{
    assert_ok(cubby_lock_release(&lock, NULL));
}

static void close_empty_root(void)
{
    ck_assert_int_eq(count_entries(in_root("")), 0);
    cubby_root_close(&root);
}

START_TEST(waiters_get_in_by_arrival_and_a_release_stirs_only_the_first)
{
    int before = count_descriptors();
    cubby_wait *waits[CROWD];

    hold(0);
    for (int i = 0; i < CROWD; i++)
        waits[i] = line_up(0);
    for (int i = 0; i < CROWD; i++) {
        release(holder);
        assert_stirred(waits[i], true);
        for (int later = i + 1; later < CROWD; later++)
            assert_stirred(waits[later], false);
        if (i + 1 < CROWD)
            ck_assert_int_eq(step(waits[i + 1]), -EINPROGRESS);
        holder = get_in(&waits[i]);
        if (i + 1 < CROWD) {
            assert_stirred(waits[i + 1], true);
            ck_assert_int_eq(step(waits[i + 1]), -EINPROGRESS);
        }
    }
    release(holder);
    close_empty_root();
    ck_assert_int_eq(count_descriptors(), before);
}
END_TEST

START_TEST(a_holder_that_asks_again_goes_behind_the_waiter)
{
    hold(0);

    cubby_wait *waiter = line_up(0);

    release(holder);

    cubby_wait *again = line_up(0);

    release(get_in(&waiter));
    release(get_in(&again));
    close_empty_root();
}
END_TEST

START_TEST(readers_go_in_together_up_to_the_next_writer)
{
    hold(0);

    cubby_wait *first = line_up(CUBBY_LOCK_SHARED), *second = line_up(CUBBY_LOCK_SHARED);
    cubby_wait *writer = line_up(0), *last = line_up(CUBBY_LOCK_SHARED);

    release(holder);
    assert_stirred(first, true);
    assert_stirred(second, true);
    assert_stirred(writer, false);
    assert_stirred(last, false);

    cubby_lock *reader = get_in(&second);

    release(get_in(&first));
    ck_assert_int_eq(step(writer), -EINPROGRESS);
    ck_assert_int_eq(step(last), -EINPROGRESS);
    release(reader);
    ck_assert_int_eq(step(last), -EINPROGRESS);
    release(get_in(&writer));
    release(get_in(&last));
    close_empty_root();
}
END_TEST

START_TEST(a_waiter_that_gives_up_does_not_pass_on_a_turn_that_it_never_had)
{
    hold(0);

    cubby_wait *first = line_up(0), *quitter = line_up(0), *last = line_up(0);

    cubby_wait_close(&quitter);
    assert_stirred(last, true);
    release(holder);
    ck_assert_int_eq(step(last), -EINPROGRESS);
    release(get_in(&first));
    release(get_in(&last));
    close_empty_root();
}
END_TEST

START_TEST(a_waiter_that_times_out_leaves_no_place)
{
    cubby_lock *none;

    hold(0);
    ck_assert_int_eq(cubby_lock_acquire(root, "x", 0, 20, &none, NULL), -ETIMEDOUT);
    ck_assert(!exists(in_root("x.queue")));
    release(holder);
    close_empty_root();
}
END_TEST

/* A child that has joined the queue and stopped. Behind readers, it also holds the gate. */
static pid_t start_stopped_writer(void)
{
    pid_t child = fork_child();
    int status;

    if (child == 0) {
        cubby_lock_forget(&holder);
        ck_assert_int_eq(step(line_up(0)), -EINPROGRESS);
        _exit(raise(SIGSTOP));
    }
    assert_sys(waitpid(child, &status, WUNTRACED));
    ck_assert(WIFSTOPPED(status));
    return child;
}

static void kill_child(pid_t child)
{
    signal_child(child, SIGKILL);
    ck_assert_int_eq(wait_for_child(child), 128 + SIGKILL);
}

START_TEST(a_dead_waiter_is_passed_at_once_and_no_death_is_told)
{
    hold(0);

    pid_t child = start_stopped_writer();
    cubby_wait *waiter = line_up(0);

    release(holder);
    ck_assert_int_eq(step(waiter), -EINPROGRESS);
    kill_child(child);
    holder = get_in(&waiter);
    ck_assert(!cubby_lock_owner_died(holder));
    release(holder);
    close_empty_root();
}
END_TEST

START_TEST(a_single_try_passes_a_stopped_writer_and_its_gate)
{
    hold(CUBBY_LOCK_SHARED);

    pid_t child = start_stopped_writer();

    ck_assert(exists(in_root("x.gate/held")));
    release(holder);
    assert_ok(cubby_lock_acquire(root, "x", _i == 0 ? 0 : CUBBY_LOCK_SHARED, 0, &holder, NULL));
    release(holder);
    kill_child(child);
    cubby_root_close(&root);
}
END_TEST

/* A clock that was set back leaves times in the future. */
START_TEST(a_waiter_that_was_taken_for_stopped_comes_back_with_its_ticket)
{
    hold(0);

    cubby_wait *first = line_up(0), *second = line_up(0), *third = line_up(0);

    touch_places(_i == 0 ? 3600 : -3600);
    ck_assert_int_eq(cubby_wait_step(second, NULL), -EINPROGRESS);
    ck_assert_int_eq(count_entries(in_root("x.queue")), 1);
    assert_sys(poll(NULL, 0, CBY_QUEUE_TICK / CBY_MILLISECOND));
    ck_assert_int_eq(step(first), -EINPROGRESS);
    ck_assert_int_eq(step(third), -EINPROGRESS);
    cubby_wait_close(&second);
    release(holder);
    ck_assert_int_eq(step(third), -EINPROGRESS);
    release(get_in(&first));
    release(get_in(&third));
    close_empty_root();
}
END_TEST

/* Release 0.1 holds a gate as any lock is held, and has no place in the queue. */
START_TEST(a_reader_waits_at_the_gate_of_a_writer_that_does_not_queue)
{
    cubby_lock *none;

    hold(0);
    assert_sys(rename(in_root("x.lock"), in_root("x.gate")));
    ck_assert_int_eq(cubby_lock_acquire(root, "x", CUBBY_LOCK_SHARED, 0, &none, NULL),
                     -EWOULDBLOCK);
    assert_sys(rename(in_root("x.gate"), in_root("x.lock")));
    release(holder);
    close_empty_root();
}
END_TEST

START_TEST(being_first_does_not_pass_a_script)
{
    root = open_root();
    assert_sys(mkdir(in_root("x.lock"), 0700));

    cubby_wait *waiter = line_up(0);

    ck_assert_int_eq(step(waiter), -EINPROGRESS);
    assert_sys(rmdir(in_root("x.lock")));
    holder = get_in(&waiter);
    ck_assert(mkdir(in_root("x.lock"), 0700) < 0 && errno == EEXIST);
    release(holder);
    close_empty_root();
}
END_TEST

START_TEST(a_file_in_the_place_of_the_queue_is_refused)
{
    cubby_error *error = NULL;

    root = open_root();
    write_file(in_root("x.queue"), "");
    assert_failure(cubby_lock_acquire(root, "x", 0, 0, &holder, &error), &error, EACCES,
                   CUBBY_REASON_SQUATTED);
    cubby_root_close(&root);
}
END_TEST

static const struct {
    const char *behind; /* pairs of a distance and a role, where ours is w */
    const char *note;
} streaks[] = {
    {"3w1w2w", "+3 7"}, {"1w3w", "+1 7"}, {"1w2r3w", "+1 7"},
    {"1w2w2w", "+1 7"}, {"0w1w", ""},     {"2w", ""},
};

START_TEST(a_streak_ends_at_a_gap_a_tie_or_another_role)
{
    struct cby_streak streak = {.listed_at = 7};
    char note[CBY_STREAK_NOTE_SIZE];

    for (const char *place = streaks[_i].behind; *place != '\0'; place += 2)
        cby_streak_add(&streak, (uint64_t)(place[0] - '0'), place[1] == 'w');
    cby_streak_write_note(&streak, note);
    ck_assert_str_eq(note, streaks[_i].note);
}
END_TEST

START_TEST(a_streak_passes_only_whole_and_to_a_waiter_that_was_listed)
{
    struct cby_streak streak;
    char note[CBY_STREAK_NOTE_SIZE];

    ck_assert(!cby_streak_inherit(&streak, "", 6));
    ck_assert(!cby_streak_inherit(&streak, "64 7", 6));
    ck_assert(!cby_streak_inherit(&streak, "+65 7", 6));
    ck_assert(!cby_streak_inherit(&streak, "+64 7", 7));
    ck_assert(cby_streak_inherit(&streak, "+64 7", 6));
    cby_streak_write_note(&streak, note);
    ck_assert_str_eq(note, "+63 7");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, waiters_get_in_by_arrival_and_a_release_stirs_only_the_first);
    tcase_add_test(tests, a_holder_that_asks_again_goes_behind_the_waiter);
    tcase_add_test(tests, readers_go_in_together_up_to_the_next_writer);
    tcase_add_test(tests, a_waiter_that_gives_up_does_not_pass_on_a_turn_that_it_never_had);
    tcase_add_test(tests, a_waiter_that_times_out_leaves_no_place);
    tcase_add_test(tests, a_dead_waiter_is_passed_at_once_and_no_death_is_told);
    tcase_add_loop_test(tests, a_single_try_passes_a_stopped_writer_and_its_gate, 0, 2);
    tcase_add_loop_test(tests, a_waiter_that_was_taken_for_stopped_comes_back_with_its_ticket, 0,
                        2);
    tcase_add_test(tests, a_reader_waits_at_the_gate_of_a_writer_that_does_not_queue);
    tcase_add_test(tests, being_first_does_not_pass_a_script);
    tcase_add_test(tests, a_file_in_the_place_of_the_queue_is_refused);
    tcase_add_loop_test(tests, a_streak_ends_at_a_gap_a_tie_or_another_role, 0, COUNT(streaks));
    tcase_add_test(tests, a_streak_passes_only_whole_and_to_a_waiter_that_was_listed);
}
