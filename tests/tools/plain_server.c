/*
 * A server that knows nothing of libcubby: it listens at CUBBY_SOCKET, or on the descriptor that it
 * was handed, and adds its process id to the file named by its argument.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120

static int open_listener(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = getenv("CUBBY_SOCKET"), *pid = getenv("LISTEN_PID");

    if (getenv("LISTEN_FDS") != NULL)
        return pid != NULL && strtol(pid, NULL, 10) == getpid() ? 3 : -1;
    if (path == NULL)
        return -1;
    (void)snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);

    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) < 0 || listen(fd, 64) < 0)
        return -1;
    return fd;
}

int main(int argc, char **argv)
{
    FILE *starts = argc == 2 ? fopen(argv[1], "a") : NULL;

    if (starts == NULL || fprintf(starts, "%ld\n", (long)getpid()) < 0 || fclose(starts) != 0)
        return EXIT_FAILURE;
    (void)alarm(LIFETIME_SECONDS);

    int listener = open_listener(), client;

    while (listener >= 0 && (client = accept(listener, NULL, NULL)) >= 0)
        (void)close(client);
    perror("plain_server");
    return EXIT_FAILURE;
}
