/*
 * A server with the habits that its arguments name. It tells each client its process id.
 *   idle=MS      exits 0 after that long without a client
 *   worker       first forks a child that keeps the socket and never accepts
 *   deaf         ignores SIGTERM, as does its worker
 *   closes=MS    at its first client, closes and removes its socket, and exits that much later
 * Unless it was handed a socket, it listens at CUBBY_SOCKET without libcubby.
 */
#include "support/child.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120

/* The number after the word, 0 if it has none, or -1 if the word was not given. */
static int habit(char **argv, const char *word)
{
    for (argv++; *argv != NULL; argv++) {
        if (strncmp(*argv, word, strlen(word)) == 0)
            return (int)strtol(*argv + strlen(word), NULL, 10);
    }
    return -1;
}

static int open_listener(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    if (getenv("LISTEN_FDS") != NULL)
        return 3;
    (void)snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);

    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) < 0 || listen(fd, 64) < 0)
        return -1;
    return fd;
}

int main(int argc, char **argv)
{
    const char *path = getenv("CUBBY_SOCKET");
    struct pollfd listener = {.events = POLLIN};

    (void)argc;
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGTERM, habit(argv, "deaf") < 0 ? SIG_DFL : SIG_IGN);
    (void)alarm(LIFETIME_SECONDS);
    if (path == NULL || (listener.fd = open_listener(path)) < 0)
        return EXIT_FAILURE;
    if (habit(argv, "worker") == 0 && fork_child() == 0)
        return (int)sleep(LIFETIME_SECONDS);
    while (poll(&listener, 1, habit(argv, "idle=")) > 0) {
        int client = accept(listener.fd, NULL, NULL);

        (void)dprintf(client, "%ld\n", (long)getpid());
        (void)close(client);
        if (habit(argv, "closes=") >= 0)
            return close(listener.fd) < 0 || unlink(path) < 0 ||
                   poll(NULL, 0, habit(argv, "closes="));
    }
    return EXIT_SUCCESS;
}
