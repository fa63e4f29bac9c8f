/*
 * Any number of copies elect one leader. The others meet it over its socket, and one of them takes
 * over as soon as it dies.
 */
#include <cubby.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Greets each follower, and keeps the connection: its end is how they learn of our death. */
static int lead(cubby_server *server)
{
    long self = getpid();
    int follower;

    printf("%ld leads\n", self);
    while (cubby_server_accept(server, -1, &follower, NULL) == 0) {
        if (write(follower, &self, sizeof(self)) < 0)
            perror("greeting a follower");
    }
    return EXIT_FAILURE;
}

/* Returns when the leader is gone. */
static int follow(cubby_root *root)
{
    long leader;
    int connection;
    int result = cubby_socket_connect(root, "leader", 0, 100, &connection, NULL);

    if (result < 0)
        return result == -ETIMEDOUT ? 0 : result;
    while (read(connection, &leader, sizeof(leader)) == sizeof(leader))
        printf("%ld follows %ld\n", (long)getpid(), leader);
    return close(connection);
}

int main(void)
{
    cubby_server *server = NULL;
    cubby_root *root;

    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    /* With NULL for the error, cubby itself says what went wrong. */
    if (cubby_root_open("demo", NULL, &root, NULL) < 0)
        return EXIT_FAILURE;
    while (cubby_socket_listen(root, "leader", 0, 0, &server, NULL) == -EWOULDBLOCK &&
           follow(root) == 0)
        continue;
    cubby_root_close(&root);
    return server != NULL ? lead(server) : EXIT_FAILURE;
}
