/* The rules of signals.c. */
#include "bsd-rules/self.h"

#include <signal.h>

static volatile sig_atomic_t sender = -1;

static void note_sender(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    sender = info->si_pid;
}

/* Returns who seems to have sent it, or 255 if it could not be typed. */
static int type_ctrl_c(void)
{
    struct sigaction action = {.sa_sigaction = note_sender, .sa_flags = SA_SIGINFO};
    int master = posix_openpt(O_RDWR | O_NOCTTY);

    if (sigaction(SIGINT, &action, NULL) < 0 || setsid() < 0 || unlockpt(master) < 0)
        return 255;

    const char *terminal = ptsname(master);

    if (terminal == NULL || open(terminal, O_RDWR) < 0 || write(master, "\3", 1) < 0)
        return 255;
    while (sender < 0)
        pause_briefly();
    return sender;
}

START_TEST(on_darwin_ctrl_c_has_a_sender)
{
    pid_t child = fork_child();

    if (child == 0)
        _exit(type_ctrl_c());
    ck_assert_int_eq(wait_for_child(child), DARWIN ? 1 : 0);
}
END_TEST

START_TEST(the_old_handler_is_the_callers_own)
{
    struct sigaction action = {.sa_sigaction = note_sender, .sa_flags = SA_SIGINFO}, old;

    assert_sys(sigaction(SIGUSR1, &action, NULL));
    assert_sys(sigaction(SIGUSR1, NULL, &old));
    ck_assert(old.sa_sigaction == note_sender);
    assert_sys(raise(SIGUSR1));
    ck_assert_int_eq(sender, getpid());
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, on_darwin_ctrl_c_has_a_sender);
    tcase_add_test(tests, the_old_handler_is_the_callers_own);
}
