/* in_new_session COMMAND...: setsid(1), which macOS and FreeBSD lack. */
#include <err.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(125, "usage: in_new_session COMMAND...");
    if (setsid() < 0)
        err(125, "cannot start a session");
    execvp(argv[1], argv + 1);
    err(127, "%s", argv[1]);
}
