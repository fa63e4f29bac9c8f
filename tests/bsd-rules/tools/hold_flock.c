/* hold_flock PATH READY [exclusive]: takes a flock under the rules, makes READY and sleeps. */
#include <err.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define LIFETIME_SECONDS 120

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(64, "usage: hold_flock PATH READY [exclusive]");
    if (flock(open(argv[1], O_RDONLY), argc > 3 ? LOCK_EX : LOCK_SH) < 0 ||
        creat(argv[2], 0600) < 0)
        err(1, "%s", argv[1]);
    (void)sleep(LIFETIME_SECONDS);
    return 0;
}
