/* SOCK_CLOEXEC, accept4(2) and pipe2(2), on all but macOS. */
#include "os/cloexec.h"

#if !CBY_DARWIN

#include <fcntl.h>
#include <stddef.h>
#include <sys/socket.h>
#include <unistd.h>

int cby_unix_socket(void)
{
    return CBY_RETRY(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

int cby_unix_accept(int listener)
{
    return CBY_RETRY(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
}

int cby_pipe(int ends[2])
{
    return CBY_RETRY(pipe2(ends, O_CLOEXEC));
}

#endif
