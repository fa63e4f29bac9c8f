/* A witness keeps every signal blocked, and says on request whether one is pending. */
#include "support/witness.h"

#include "support/message.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <unistd.h>

/* The kernel signals a group's members in turn, so we may ask before the witness's turn. */
#define PATIENCE_MS 50

/* We keep both ends of questions, so that asking a dead witness raises no SIGPIPE. */
static struct witness {
    bool is_started;
    int questions[2], answers[2];
} inside, outside;

static bool take_signal(int signal_number)
{
    sigset_t set;

    for (int left = PATIENCE_MS; sigpending(&set) == 0 && left > 0; left--) {
        if (sigismember(&set, signal_number) == 1) {
            (void)sigemptyset(&set);
            (void)sigaddset(&set, signal_number);
            return sigwait(&set, &signal_number) == 0;
        }
        (void)poll(NULL, 0, 1);
    }
    return false;
}

/* It closes what it inherited, or it would count among the holders of our lock. */
_Noreturn static void testify(int questions, int answers)
{
    unsigned char byte;

    for (int fd = 0; fd < FD_SETSIZE || fd < answers; fd++) {
        if (fd != questions && fd != answers)
            (void)close(fd);
    }
    while (read(questions, &byte, 1) == 1) {
        byte = take_signal(byte);
        if (write(answers, &byte, 1) != 1)
            break;
    }
    _exit(0);
}

static bool start(struct witness *witness, bool in_group)
{
    pid_t pid = pipe(witness->questions) < 0 || pipe(witness->answers) < 0 ? -1 : fork();

    if (pid == 0)
        testify(witness->questions[0], witness->answers[1]);
    witness->is_started =
        pid > 0 && close(witness->answers[1]) == 0 && (in_group || setpgid(pid, pid) == 0);
    return witness->is_started;
}

void witnesses_start(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (terminal < 0)
        return;
    (void)close(terminal);
    if (!start(&outside, false) || !start(&inside, true))
        cli_message("warning: cannot start a process, so the command may get Ctrl-C twice");
}

static bool saw(const struct witness *witness, int signal_number)
{
    unsigned char byte = (unsigned char)signal_number;

    return witness->is_started && write(witness->questions[1], &byte, 1) == 1 &&
           read(witness->answers[0], &byte, 1) == 1 && byte != 0;
}

bool witnesses_saw_group_signal(int signal_number)
{
    if (signal_number != SIGINT && signal_number != SIGQUIT)
        return false;

    bool is_by_name = saw(&outside, signal_number);

    return saw(&inside, signal_number) && !is_by_name;
}
