/*
 * Connects to the socket NAME of APP through the library, which reaches sockets that the command
 * cannot. Given a SERVER, it starts that if nobody serves, and hands it the listening socket.
 */
#include <cubby.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TIMEOUT_MS 20000

static int reach(cubby_root *root, const char *name, char **server, int *fd, cubby_error **error)
{
    if (server[0] == NULL)
        return cubby_socket_connect(root, name, 0, 0, fd, error);
    return cubby_socket_ensure(root, name, (const char *const *)server, CUBBY_SOCKET_ACTIVATE,
                               TIMEOUT_MS, fd, error);
}

int main(int argc, char **argv)
{
    cubby_root *root = NULL;
    cubby_error *error = NULL;
    int fd = -1, status = EXIT_SUCCESS;

    if (argc < 3) {
        (void)fputs("usage: plain_client APP NAME [SERVER...]\n", stderr);
        return EXIT_FAILURE;
    }
    if (cubby_root_open(argv[1], NULL, &root, &error) < 0 ||
        reach(root, argv[2], argv + 3, &fd, &error) < 0) {
        (void)fprintf(stderr, "%s\n", cubby_error_message(error));
        status = EXIT_FAILURE;
    } else {
        (void)close(fd);
    }
    cubby_error_free(&error);
    cubby_root_close(&root);
    return status;
}
