/* full_server PATH READY: listens at PATH, fills its own queue, makes the file READY and sleeps. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120

int main(int argc, char **argv)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *generic = (const struct sockaddr *)&address;
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);

    if (argc != 3)
        errx(64, "usage: full_server PATH READY");
    (void)snprintf(address.sun_path, sizeof(address.sun_path), "%s", argv[1]);
    if (bind(listener, generic, sizeof(address)) < 0 || listen(listener, 1) < 0)
        err(1, "%s", argv[1]);
    while (connect(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0), generic, sizeof(address)) == 0)
        continue;
    if (creat(argv[2], 0600) < 0)
        err(1, "%s", argv[2]);
    (void)sleep(LIFETIME_SECONDS);
    return 0;
}
