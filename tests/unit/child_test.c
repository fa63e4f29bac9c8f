/* The checked fork and kill of tests/support, in a PID namespace and a session of their own. */
#include "support/child.h"
#include "support/harness.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define NOBODY 65534

static pid_t bystander;

static pid_t start_idler(void)
{
    pid_t pid = fork_child();

    if (pid == 0)
        _exit(pause());
    return pid;
}

static void signal_everyone(void)
{
    signal_child(-1, SIGKILL);
}

static void signal_our_group(void)
{
    signal_child(0, SIGKILL);
}

static void signal_a_sibling(void)
{
    signal_child(bystander, SIGKILL);
}

static void signal_a_reaped_child(void)
{
    pid_t pid = fork_child();

    if (pid == 0)
        _exit(0);
    assert_ok(wait_for_child(pid));
    signal_child(pid, SIGKILL);
}

static void fork_beyond_the_limit(void)
{
    become_user(NOBODY);
    assert_sys(setrlimit(RLIMIT_NPROC, &(struct rlimit){0, 0}));
    (void)fork_child();
}

static const struct mistake {
    void (*make)(void);
    const char *message;
} mistakes[] = {
    {signal_everyone, "refusing to signal -1,"}, {signal_our_group, "refusing to signal 0,"},
    {signal_a_sibling, "refusing to signal"},    {signal_a_reaped_child, "refusing to signal"},
    {fork_beyond_the_limit, "cannot fork"},
};

static void expect_refusal(const struct mistake *mistake)
{
    char said[256] = "";
    int errors[2];

    assert_sys(pipe2(errors, O_NONBLOCK));

    pid_t pid = fork_child();

    if (pid == 0) {
        assert_sys(dup2(errors[1], STDERR_FILENO));
        mistake->make();
        _exit(0);
    }
    ck_assert_int_eq(wait_for_child(pid), CHILD_FAILURE);
    assert_sys(read(errors[0], said, sizeof(said) - 1));
    assert_contains(said, mistake->message);
}

START_TEST(a_mistake_ends_its_process_and_signals_nobody)
{
    /* A child makes the namespace, since its maker cannot fork once the namespace has ended. */
    pid_t outside = fork_child();

    if (outside != 0) {
        assert_ok(wait_for_child(outside));
        return;
    }
    assert_sys(unshare(CLONE_NEWPID));

    pid_t init = fork_child();

    if (init != 0)
        _exit(wait_for_child(init));
    assert_sys(setsid());
    ck_assert(signal(SIGTERM, SIG_DFL) != SIG_ERR);
    bystander = start_idler();
    expect_refusal(&mistakes[_i]);
    signal_child(bystander, SIGTERM);
    ck_assert_int_eq(wait_for_child(bystander), 128 + SIGTERM);
    _exit(0);
}
END_TEST

void add_tests(TCase *tests)
{
    add_root_loop_test(tests, a_mistake_ends_its_process_and_signals_nobody, COUNT(mistakes),
                       "a PID namespace");
}
