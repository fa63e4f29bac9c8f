/* Signals, the audit log and paths, on Unix. */
#include "support/fs_system.h"

#include "policy/match.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

void fs_survive_size_limit(void)
{
    (void)signal(SIGXFSZ, SIG_IGN);
}

void fs_catch_signals(void (*handler)(int))
{
    static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = handler}, old;

    for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
        action.sa_flags = signals[i] == SIGPIPE ? 0 : (int)SA_RESETHAND;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            (void)sigaction(signals[i], &action, NULL);
    }
}

void fs_die_of_signal(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

int fs_open_log(const char *file)
{
    int fd;

    do
        fd = open(file, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC, 0600);
    while (fd < 0 && errno == EINTR);
    return fd;
}

char *fs_real_path(const char *path)
{
    return realpath(path, NULL);
}

bool fs_is_absolute(const char *path)
{
    return *path == '/';
}

bool fs_is_within(const char *path, const char *root)
{
    return cby_path_within(path, strlen(path), root, strlen(root));
}

void fs_cut_name(char *path)
{
    *strrchr(path, '/') = '\0';
}
