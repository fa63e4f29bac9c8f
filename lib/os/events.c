/* pselect(2), since macOS has neither ppoll nor sigtimedwait. */
#include "os/events.h"

#include "os/clock.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <sys/select.h>

static volatile sig_atomic_t caught[NSIG];
static bool is_wanted[NSIG];

static void set_handler(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};

    (void)sigaction(signal_number, &action, NULL);
}

static void note(int signal_number)
{
    caught[signal_number] = 1;
}

void cby_signals_reset(void)
{
    for (int signal_number = 1; signal_number < NSIG; signal_number++) {
        set_handler(signal_number, SIG_DFL);
        caught[signal_number] = 0;
        is_wanted[signal_number] = false;
    }
}

void cby_signal_catch(int signal_number)
{
    is_wanted[signal_number] = true;
    set_handler(signal_number, note);
}

bool cby_signal_take(int signal_number)
{
    bool was_caught = caught[signal_number] != 0;

    caught[signal_number] = 0;
    return was_caught;
}

int cby_await(int first, int second, int64_t delay)
{
    struct timespec span = {(time_t)(delay / CBY_SECOND), (long)(delay % CBY_SECOND * 1000)};
    sigset_t blocked;
    fd_set readable;

    (void)sigfillset(&blocked);
    for (int signal_number = 1; signal_number < NSIG; signal_number++) {
        if (is_wanted[signal_number])
            (void)sigdelset(&blocked, signal_number);
    }
    FD_ZERO(&readable);
    if (first >= 0)
        FD_SET(first, &readable);
    if (second >= 0)
        FD_SET(second, &readable);

    int result =
        pselect((first > second ? first : second) + 1, &readable, NULL, NULL, &span, &blocked);

    return result < 0 && errno != EINTR ? -1 : 0;
}

int cby_is_readable(int fd)
{
    struct pollfd watched = {.fd = fd, .events = POLLIN};

    return CBY_RETRY(poll(&watched, 1, 0));
}

/* dnotify, unlike inotify, takes nothing from a small quota that all the user's programs share. */
bool cby_signal_next_write(int dir)
{
#if CBY_LINUX
    return CBY_RETRY(fcntl(dir, F_NOTIFY, DN_MODIFY)) == 0;
#else
    (void)dir;
    return false;
#endif
}
