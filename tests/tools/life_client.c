/* Connects to the socket at its argument without libcubby, and prints what the server first says.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60

int main(int argc, char **argv)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    char answer[64];
    ssize_t count = -1;

    (void)alarm(PATIENCE_SECONDS);
    (void)snprintf(address.sun_path, sizeof(address.sun_path), "%s", argc == 2 ? argv[1] : "");
    if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0)
        count = read(fd, answer, sizeof(answer));
    if (count > 0 && write(STDOUT_FILENO, answer, (size_t)count) == count)
        return EXIT_SUCCESS;
    perror("life_client");
    return EXIT_FAILURE;
}
