/* Locks, flags and run-once through the C interface. Races are in tests/stress. */
#include "support/child.h"
#include "support/coord.h"

#include "root/root.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cubby_lock *acquire(cubby_root *root, uint64_t flags)
{
    cubby_lock *lock;

    assert_ok(cubby_lock_acquire(root, "x", flags, 0, &lock, NULL));
    return lock;
}

static void count_reports(void *count, cubby_severity severity, const cubby_error *error)
{
    (void)severity;
    (void)error;
    ++*(int *)count;
}

START_TEST(contention_is_an_answer_and_is_not_reported)
{
    cubby_options *options;
    cubby_lock *second;
    cubby_root *root;
    int reports = 0;

    assert_ok(cubby_options_new(&options, NULL));
    cubby_options_set_reporter(options, count_reports, &reports);
    assert_ok(cubby_root_open("app", options, &root, NULL));
    cubby_options_free(&options);

    cubby_lock *first = acquire(root, 0);

    ck_assert_int_eq(cubby_lock_acquire(root, "x", 0, 0, &second, NULL), -EWOULDBLOCK);
    ck_assert_int_eq(cubby_lock_acquire(root, "x", 0, 5, &second, NULL), -ETIMEDOUT);
    ck_assert_ptr_null(second);
    ck_assert_int_eq(reports, 0);
    ck_assert_int_eq(cubby_lock_acquire(root, "x", 2, 0, &second, NULL), -EINVAL);
    ck_assert_int_eq(cubby_lock_acquire(root, "x", 0, -2, &second, NULL), -EINVAL);
    ck_assert_int_eq(cubby_lock_acquire(root, NULL, 0, 0, &second, NULL), -EINVAL);
    ck_assert_int_eq(cubby_lock_acquire(root, "y", 0, 0, NULL, NULL), -EINVAL);
    ck_assert_int_eq(reports, 4);
    assert_ok(cubby_lock_release(&first, NULL));
    cubby_root_close(&root);
}
END_TEST

START_TEST(handles_end_in_any_order_and_leave_nothing)
{
    int before = count_descriptors();
    cubby_root *root = open_root();
    cubby_lock *lock = acquire(root, 0);

    ck_assert(CBY_WINDOWS || fcntl(root->fd, F_GETFD) == FD_CLOEXEC);
    cubby_root_close(&root);
    cubby_root_close(&root);
    assert_ok(cubby_lock_check(lock, NULL));
    assert_ok(cubby_lock_release(&lock, NULL));
    assert_ok(cubby_lock_release(&lock, NULL));
    ck_assert_int_eq(count_entries(in_root("")), 0);
    ck_assert_int_eq(count_descriptors(), before);
}
END_TEST

START_TEST(a_removed_lock_is_stale_and_its_successor_is_left_alone)
{
    cubby_root *root = open_root();
    cubby_lock *first = acquire(root, 0);
    cubby_error *error = NULL;

    assert_sys(unlink(in_root("x.lock/held")));
    assert_sys(rmdir(in_root("x.lock")));

    cubby_lock *second = acquire(root, 0);

    assert_failure(cubby_lock_check(first, &error), &error, ESTALE, CUBBY_REASON_STALE);
    assert_failure(cubby_lock_release(&first, &error), &error, ESTALE, CUBBY_REASON_STALE);
    ck_assert_ptr_null(first);
    assert_ok(cubby_lock_release(&second, NULL));
    cubby_root_close(&root);
}
END_TEST

START_TEST(every_call_on_a_removed_root_is_stale)
{
    cubby_root *root = open_root();
    cubby_error *error = NULL;
    cubby_scratch *scratch;
    cubby_report *report;
    cubby_server *server;
    cubby_writer *writer;
    cubby_lock *lock;
    bool answer;
    char *path;
    int fd;

    assert_sys(rmdir(in_root("")));
    assert_sys(mkdir(in_root(""), 0700));
#define STALE(call) assert_failure(call, &error, ESTALE, CUBBY_REASON_STALE)
    STALE(cubby_lock_acquire(root, "x", 0, -1, &lock, &error));
    STALE(cubby_lock_acquire(root, "x", CUBBY_LOCK_SHARED, -1, &lock, &error));
    STALE(cubby_flag_set(root, "x", &answer, &error));
    STALE(cubby_flag_test(root, "x", &answer, &error));
    STALE(cubby_flag_clear(root, "x", &error));
    STALE(cubby_flag_wait(root, "x", -1, &error));
    STALE(cubby_once_begin(root, "x", -1, &lock, &error));
    STALE(cubby_socket_path(root, "x", &path, &error));
    STALE(cubby_socket_listen(root, "x", 0, 0, &server, &error));
    STALE(cubby_socket_connect(root, "x", 0, -1, &fd, &error));
    STALE(cubby_spill_open(root, &fd, &error));
    STALE(cubby_spill_begin(root, "x", &writer, &error));
    STALE(cubby_scratch_open(root, &scratch, &error));
    STALE(cubby_root_status(root, &report, &error));
    STALE(cubby_root_clean(root, 0, &report, &error));
    cubby_root_close(&root);
}
END_TEST

START_TEST(calls_follow_the_descriptor_and_not_the_name)
{
    cubby_root *root = open_root();
    cubby_server *server;
    bool won;

    assert_sys(rename(in_root(""), "moved"));
    assert_sys(mkdir(in_root(""), 0700));
    assert_ok(cubby_flag_set(root, "x", &won, NULL));
    assert_ok(cubby_socket_listen(root, "x", 0, 0, &server, NULL));
    ck_assert(won && exists("moved/x.flag") && exists("moved/x.sock"));
    ck_assert_int_eq(count_entries(in_root("")), 0);
    assert_ok(cubby_server_close(&server, NULL));
    cubby_root_close(&root);
}
END_TEST

/* The root is only told that it is on a network file system. */
START_TEST(a_network_file_system_is_refused_unless_the_root_is_per_boot)
{
    cubby_root *root = open_root();
    cubby_error *error = NULL;
    cubby_lock *lock;

    root->volume.kind = CBY_VOLUME_NETWORK;
    assert_failure(cubby_lock_acquire(root, "x", 0, 0, &lock, &error), &error, ENOLCK,
                   CUBBY_REASON_UNSAFE);
    root->step = CBY_STEP_HOME;
    lock = acquire(root, 0);
    assert_ok(cubby_lock_release(&lock, NULL));
    cubby_root_close(&root);
}
END_TEST

static const struct {
    uint64_t flags;
    int (*end)(cubby_lock **, cubby_error **);
    bool died;
} endings[] = {{0, cubby_lock_release, false},
               {0, cubby_lock_abandon, true},
               {CUBBY_LOCK_SHARED, cubby_lock_release, false}};

START_TEST(a_waiter_is_woken_while_a_forked_child_has_the_descriptors)
{
    cubby_root *root = open_root();
    cubby_lock *lock = acquire(root, endings[_i].flags);
    cubby_wait *wait;
    pid_t child = fork_child();

    if (child == 0)
        _exit(pause());
    assert_ok(cubby_wait_for_lock(root, "x", 0, -1, &wait, NULL));
    step_until_asleep(wait);
    assert_ok(endings[_i].end(&lock, NULL));
    assert_stirred(wait, true);
    assert_ok(cubby_wait_step(wait, NULL));
    lock = cubby_wait_take_lock(wait);
    ck_assert(cubby_lock_owner_died(lock) == endings[_i].died);
    assert_ok(cubby_lock_release(&lock, NULL));
    cubby_wait_close(&wait);
    ck_assert_int_eq(count_entries(in_root("")), 0);
    signal_child(child, SIGKILL);
    ck_assert_int_eq(wait_for_child(child), 128 + SIGKILL);
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_lock_that_is_not_taken_from_its_wait_keeps_the_news_of_a_death)
{
    cubby_root *root = open_root();
    cubby_lock *lock = acquire(root, 0);
    cubby_wait *wait;

    assert_ok(cubby_lock_abandon(&lock, NULL));
    assert_ok(cubby_wait_for_lock(root, "x", 0, 0, &wait, NULL));
    assert_ok(cubby_wait_step(wait, NULL));
    cubby_wait_close(&wait);
    lock = acquire(root, 0);
    ck_assert(cubby_lock_owner_died(lock));
    assert_ok(cubby_lock_release(&lock, NULL));
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_flag_stirs_its_waiter)
{
    cubby_root *root = open_root();
    cubby_wait *wait;
    bool won;

    assert_ok(cubby_wait_for_flag(root, "x", -1, &wait, NULL));
    step_until_asleep(wait);
    assert_ok(cubby_flag_set(root, "x", &won, NULL));
    assert_stirred(wait, true);
    assert_ok(cubby_wait_step(wait, NULL));
    cubby_wait_close(&wait);
    cubby_root_close(&root);
}
END_TEST

START_TEST(a_death_stirs_the_waiter_or_is_looked_for_soon)
{
    cubby_root *root = open_root();
    cubby_wait *wait;
    pid_t child = fork_child();
    int status;

    if (child == 0 && acquire(root, 0) != NULL)
        _exit(raise(SIGSTOP));
    assert_sys(waitpid(child, &status, WUNTRACED));
    assert_ok(cubby_wait_for_lock(root, "x", 0, -1, &wait, NULL));
    step_until_asleep(wait);
    signal_child(child, SIGKILL);
    ck_assert_int_eq(wait_for_child(child), 128 + SIGKILL);
    ck_assert(is_stirred(wait) || cubby_wait_delay_ms(wait) <= 50);
    assert_ok(cubby_wait_step(wait, NULL));
    cubby_wait_close(&wait);
    cubby_root_close(&root);
}
END_TEST

/* Counted in wake-ups, which a loaded machine does not change. */
START_TEST(an_idle_waiter_sleeps)
{
    cubby_root *root = open_root();
    cubby_lock *held = acquire(root, 0), *second;
    struct rusage before, after;

    assert_sys(getrusage(RUSAGE_SELF, &before));
    ck_assert_int_eq(cubby_lock_acquire(root, "x", 0, 300, &second, NULL), -ETIMEDOUT);
    assert_sys(getrusage(RUSAGE_SELF, &after));
    ck_assert_int_ge(after.ru_nvcsw - before.ru_nvcsw, 1);
    ck_assert_int_le(after.ru_nvcsw - before.ru_nvcsw, 12);
    assert_ok(cubby_lock_release(&held, NULL));
    cubby_root_close(&root);
}
END_TEST

START_TEST(only_a_committed_turn_ends_run_once)
{
    cubby_root *root = open_root();
    cubby_lock *turn = acquire(root, 0), *other;
    cubby_error *error = NULL;

    assert_failure(cubby_once_commit(&turn, &error), &error, EINVAL, CUBBY_REASON_INVALID);
    for (int commit = 0; commit < 2; commit++) {
        assert_ok(cubby_once_begin(root, "x", 0, &turn, NULL));
        ck_assert_ptr_nonnull(turn);
        ck_assert_int_eq(cubby_once_begin(root, "x", 0, &other, NULL), -EWOULDBLOCK);
        assert_ok(commit ? cubby_once_commit(&turn, NULL) : cubby_lock_release(&turn, NULL));
    }
    assert_ok(cubby_once_begin(root, "x", 0, &turn, NULL));
    ck_assert_ptr_null(turn);
    cubby_root_close(&root);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, contention_is_an_answer_and_is_not_reported);
    tcase_add_test(tests, handles_end_in_any_order_and_leave_nothing);
    tcase_add_test(tests, a_removed_lock_is_stale_and_its_successor_is_left_alone);
    tcase_add_test(tests, every_call_on_a_removed_root_is_stale);
    tcase_add_test(tests, calls_follow_the_descriptor_and_not_the_name);
    tcase_add_test(tests, a_network_file_system_is_refused_unless_the_root_is_per_boot);
    tcase_add_loop_test(tests, a_waiter_is_woken_while_a_forked_child_has_the_descriptors, 0,
                        COUNT(endings));
    tcase_add_test(tests, a_lock_that_is_not_taken_from_its_wait_keeps_the_news_of_a_death);
    tcase_add_test(tests, a_flag_stirs_its_waiter);
    tcase_add_test(tests, a_death_stirs_the_waiter_or_is_looked_for_soon);
    tcase_add_test(tests, an_idle_waiter_sleeps);
    tcase_add_test(tests, only_a_committed_turn_ends_run_once);
}
